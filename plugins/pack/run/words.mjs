// Finds the words in a line for the shell. There is no parser here: a simple line is split into its commands,
// and of any other it is only known which words stand somewhere in it.
import { homedir } from "node:os"

export const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")

// kit looks for no further command among the arguments of these programs. Any other may be a wrapper.
const ordinary = `cargo cat cd cp curl diff docker echo gh git go grep head helm jq kubectl ls make man mkdir mv node
  psql pwd python python3 rg rm sed sort tail terraform touch true wc`.split(/\s+/)
const makesGitAWrapper = /^(?:alias\.|bisect$|foreach$|rebase$)/
const longestSimple = 10_000

const token = new RegExp([
  /[ \t]+|(?<= )\d?>(?:&\d|\/dev\/null)(?![^\s;&|])/,
  /(?<sign>&&|\|\||[;&|\n])/,
  // This is how agents write the message of a commit.
  /"\$\(cat <<(?<quote>'?)(?<end>\w+)\k<quote>\n(?<message>(?:(?!\k<end>)[^$`\\\n]*\n)*)\k<end>\n *\)"(?![^\s;&|])/,
  /(?<word>(?:[^\s\\'"`#<>(){}[$,;&|]|\$\w|'[^']*'|"(?:[^\\"`$]|\$\w)*")+)/,
].map((part) => part.source).join("|"), "gy")

// simpleCommands returns the words of each command, or null unless the line only starts ordinary programs.
export function simpleCommands(line) {
  if (line.length > longestSimple) return null
  const tokens = [...line.trim().matchAll(token)]
  if (tokens.map(([text]) => text).join("") !== line.trim()) return null
  const commands = [[]]
  for (const { groups: { sign, message, word } } of tokens) {
    if (word) commands.at(-1).push(word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"))
    else if (message !== undefined) commands.at(-1).push(message.trimEnd())
    else if (sign && (sign !== "\n" || commands.at(-1).length > 0)) commands.push([])
  }
  const isOrdinary = ([program, ...words]) => ordinary.includes(program) &&
    !(program === "git" && words.some((word) => makesGitAWrapper.test(word)))
  return commands.every(isOrdinary) ? commands : null
}

export const unquote = (text) => text.replace(/\\\r?\n|['"\\]/g, "")

// readings returns a line without its quotes, once for each thing that a quote or a backslash may mean.
export function readings(line) {
  const text = line.replace(/\$\{(HOME|PWD)\}/g, "$$$1").replaceAll("$(pwd)", "$PWD")
  const bare = text.replace(/\$?['"]/g, "")
  return [...new Set([
    unquote(text), unquote(bare), bare.replaceAll("\\", ""), bare.replaceAll("\\", "/"),
    text.replace(/\\[nt]?|['"]|:-/g, " "), unquote(text.replace(/\\[nt]|!/g, " ")),
  ])]
}

export const split = (text) => text.match(/[<>]|[^\s;&|(){}`<>,=]+/g) ?? []

// withValue adds the value that may be joined to an option, as in "--file=a" or "-fa".
export const withValue = (word) => [word, .../^-.*?=(.+)|^-\w(.+)/s.exec(word)?.slice(1).filter(Boolean) ?? []]

// withFolder fills in the home or the current folder at the start of a word.
export function withFolder(word, cwd) {
  return word.replace(/^(?:~|\$(?:env:)?(?:HOME|USERPROFILE))(?!\w)/i, homedir).replace(/^\$PWD(?!\w)/i, () => cwd)
}
