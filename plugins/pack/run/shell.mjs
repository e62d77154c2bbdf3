// Decides whether a line for the shell may hold a command. Where it cannot tell what kit would say, it says yes.
import path from "node:path"
import { escape, readings, simpleCommands, split, unquote, withFolder, withValue } from "./words.mjs"

const starred = (pattern) => pattern.split("*").map(escape).join(".*")
export const wildcard = (pattern) => new RegExp(`^${starred(pattern)}$`, "s")

// otherNames holds the other names that kit knows for common programs, subcommands and branches.
const otherNames = [
  [/\bdocker-compose\b/g, "docker compose"], [/\b(pip|python)[\d.]+/g, "$1"],
  [/\b(p?npm|bun)((?: +-\S+)*) +(?:i|add)\b/g, "$1$2 install"], [/(?<=\bpush\b.*\s)\S*[+:](?:refs\/heads\/)?/g, ""],
  [/\b(?:python|py|node|ruby|perl|php|deno|bun)[\d.]*(?: +-\S+)* +(?=[\w./])/g, ""],
]
const inUsualWords = (text, names) => names.reduce((respelled, name) => respelled.replace(...name), text)

export function takesLine(pattern, line, cwd) {
  // A shell runs what it is fed, whatever its options are.
  const usual = inUsualWords(pattern, otherNames.slice(0, 3)).replace(/(?<=\| *(?:[a-z]{0,2}sh|fish))$/, " *")
  const lines = [line, inUsualWords(line, otherNames.slice(0, 3)), inUsualWords(line, otherNames)]
  return [...new Set(lines)].some((text) => takesAsWritten(pattern, text, cwd) || takesAsWritten(usual, text, cwd))
}

function takesAsWritten(pattern, line, cwd) {
  if (spells(pattern.split(" "), line.trim())) return true
  const commands = simpleCommands(line)
  const filled = (words) => words.map((word) => withFolder(word, cwd))
  // A pattern such as "curl * | sh" is for a line that has all its commands.
  return pattern.split(/[|;&]/).every((part) => {
    const command = part.trim().replace(/^(?:[^\s*=]*=[^\s*]*\s+)+/, "")
    if (!commands) return mayHold(command, line, filled)
    const wanted = filled((command.replace(/['"]/g, "") || "*").split(/\s+/))
    return commands.some((words) => isCommand(wanted, filled(words)))
  })
}

// spells compares a text with a pattern's words, of which a lone "*" may stand for nothing.
function spells(wanted, text) {
  const expression = wanted.map((word) => (word === "*" ? "(?:.* )?" : starred(word) + " ")).join("")
  return new RegExp(`^${expression}$`, "s").test(text + " ")
}

const programName = (word) => word.toLowerCase().replace(/^.*[/\\]|\.(?:exe|cmd|bat)$/gs, "")
const isOption = (word) => word.startsWith("-")
// verbOf returns the word of a pattern that may be a subcommand.
const verbOf = (wanted) => wanted.find((want) => /^[a-z][a-z-]*$/.test(want))

// isCommand compares a pattern with a simple command, whose options may stand anywhere.
function isCommand([program, ...wanted], [name, ...words]) {
  const text = [name, ...words].join(" ")
  if (spells([programName(program), ...wanted], text)) return true
  if (programName(program) !== name) return false
  // Any other word may be an option, the value of one, or a variable that is empty.
  const isOperand = (word, i) => !/^[-+]|\$/.test(word) && !isOption(words[i - 1] ?? "")
  const isOpen = wanted.at(-1)?.endsWith("*")
  if (!isOpen && !words.filter(isOperand).every((word) => wanted.some((want) => has(want, [word])))) return false
  const start = words.slice(0, words.findIndex(isOperand) + 1 || words.length)
  const hasVariable = start.some((word) => word.includes("$"))
  return wanted.every((want, i) => {
    if (want === verbOf(wanted) && hasVariable) return true
    return has(want, i === 0 && !isOption(want) ? start : words.flatMap(withValue))
  })
}

// has reports whether some words may hold one of a pattern.
function has(want, words) {
  if (isOption(want)) return hasOption(want, words)
  const clean = (word) => path.posix.normalize(word).replace(/(?<=.)\/$/, "")
  const [written, cleaned] = [wildcard(want), wildcard(clean(want))]
  return want === "*" || words.some((word) => written.test(word) || cleaned.test(clean(word)))
}

// A long option mostly starts with the letter of its short form. These are the other spellings that kit knows.
const shortForms = [
  [/^--?(?:request|method)\b.*|^-X.*/s, "-x"], [/^\+.*|^\/[fq]$/is, "-f"], [/^:.*/s, "-d"], [/^\/s$/i, "-r"],
  [/^-\w*D/, "$&f"],
]

// hasOption goes only by letters, so that it takes "-r -f" and "--force --recursive" for "-rf".
function hasOption(want, words) {
  const shorten = (word) => shortForms.reduce((text, form) => text.replace(...form), word).toLowerCase()
  const given = words.flatMap((word) => [word.toLowerCase(), shorten(word)]).filter(isOption).join("")
  const [, group, first = ""] = /^-([a-z]{1,5})$|^-+(\w)?/.exec(shorten(want))
  const value = /=(.+)/s.exec(want)?.[1]
  return [...group ?? first].every((letter) => given.includes(letter)) && (!value || has(value, words))
}

// cmdlets holds PowerShell's names for the programs with which patterns are written.
const cmdlets = new Map(Object.entries({
  rm: "remove-item ri del erase rd rmdir", cat: "get-content gc type", cp: "copy-item cpi copy",
  mv: "move-item mi move rename-item ren rni", cd: "set-location sl push-location",
  ls: "get-childitem gci dir get-item test-path", echo: "write-output write-host write",
  curl: "invoke-webrequest iwr invoke-restmethod irm",
}))
const makesWords = /[$`{]|\s\(|\b(?:alias|find|xargs)\b/
const optionBetweenVariables = /[$`)]\S*\s+(?:\d?[<>]+\s*\S+\s+)*[-+].*[$`]/

// mayHold reports whether the words of a pattern stand in a line, in any order.
// A word that the line works out as it runs may be the program, or the subcommand.
function mayHold(pattern, line, filled) {
  // A star within a word may stand for the end of one word and the start of another.
  const [program = "*", ...wanted] = filled(split(unquote(pattern).replace(/(?<=[^\s*])\*+(?=[^\s*])/g, "* *")))
  const texts = [...readings(line), unquote(line).replace(/\bgit-/gi, "git ")]
  const words = filled([...new Set(texts.flatMap(split))].flatMap(withValue))
  const verb = verbOf(wanted)
  if (!wanted.every((want) => want === verb || has(want, words))) return false

  const names = [programName(program), ...cmdlets.get(programName(program))?.split(" ") ?? []]
  const hasProgram = has(program, words) || names.some((name) => has(name, words.map(programName)))
  const hasVerb = !verb || has(verb, words)
  if (hasProgram && hasVerb) return true
  if (!makesWords.test(line)) return false
  const withoutPlainVerb = new RegExp(`\\b${escape(names[0])}\\b(?! +[a-z][\\w-]*(?:[\\s;&|)]|$))`, "i")
  if (texts.some((text) => withoutPlainVerb.test(text))) return true
  return /^[^*]+$/.test(wanted[0] ?? "") && (hasVerb || texts.some((text) => optionBetweenVariables.test(text)))
}
