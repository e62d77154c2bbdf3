// Decides whether a line for the shell may hold a command. It takes every line that kit would. It has no parser,
// so it splits only simple lines, and takes any other in which the command's text stands.

export const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
export const wildcard = (pattern) => new RegExp(`^${pattern.split("*").map(escape).join(".*")}$`, "s")

export function takesLine(rule, line) {
  const pattern = rule.replace(/:\*$/, " *")
  const whole = wildcard(pattern)
  const takes = (text) => whole.test(text) || pattern.endsWith(" *") && whole.test(text + " ")
  if (takes(line)) return true
  if (line.length < longestSimple && simple.test(line)) return commands(line).some(takes)
  // A backslash joins two lines, except in a comment.
  return [line, line.replace(/\\\r?\n/g, "")].some((text) => mentions(pattern, text))
}

// A simple line has only words, quoted text, variables and the signs between commands.
const simple = /^(?:[^\\'"`#<>(){}[$\r]|\$\w|'[^']*'|"(?:[^\\"`$]|\$\w)*")*$/
const longestSimple = 50_000
const beforeProgram = /^(?:[^=]+=.*|!|\{|if|then|elif|else|do|while|until|time)$/s

function commands(line) {
  const found = [[]]
  for (const token of line.match(/(?:'[^']*'|"[^"]*"|[^ \t\n;&|'"])+|[\n;&|]/g) ?? []) {
    const word = token.replace(/'([^']*)'|"([^"]*)"/g, "$1$2")
    if (/^[\n;&|]$/.test(token)) found.push([])
    else if (found.at(-1).length > 0 || !beforeProgram.test(word)) found.at(-1).push(word)
  }
  return found.map((words) => words.join(" "))
}

// A redirection or a substitution may stand within a command, and nothing can be said of what follows it.
const interruption = "[ \\d]*[<>(`]"
const bare = (text) => text.replace(/['"\\$]/g, "").replace(/\s+/g, " ")

// mentions reports whether a line has each piece of a pattern, or its start and then an interruption.
function mentions(pattern, line) {
  const text = bare(line)
  return bare(pattern).split("*").every((piece, i, pieces) => {
    const start = i === 0 ? "(?<!\\w)" : ""
    const end = piece.endsWith(" ") || i === pieces.length - 1 ? "(?!\\w)" : ""
    const before = (rest, character) => `${escape(character)}(?:${interruption}|${rest})`
    return piece.trim() === "" || new RegExp(start + [...piece.trim()].reduceRight(before, end)).test(text)
  })
}
