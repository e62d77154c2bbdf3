// Decides whether a call passes a hook's filters, as kit does.
import { realpathSync } from "node:fs"
import path from "node:path"

const rule = /^(Agent|Bash|Edit|Glob|Grep|MultiEdit|NotebookEdit|Read|Skill|Task|WebFetch|Write)\((.*)\)$/s

// subjects holds the field that a matcher is tested against at each event.
const subjects = {
  SessionStart: "source", SessionEnd: "reason", SubagentStart: "agent_type", SubagentStop: "agent_type",
  PreCompact: "trigger", Notification: "notification_type",
}

export function takes(handler, { input, names }, project) {
  if (handler.sources && !handler.sources.includes(input.source)) return false
  const subject = input[subjects[input.hook_event_name]]
  if (handler.matcher && subject && !namesAny(handler.matcher, [subject])) return false
  return !handler.tools || handler.tools.some((filter) => {
    const [, tool = filter, pattern] = rule.exec(filter) ?? []
    return namesTool(tool, names) && (!pattern || pattern === "*" || takesInput(tool, pattern, input, project))
  })
}

function namesTool(filter, names) {
  if (namesAny(filter, names)) return true
  // Some clients put an underscore for each hyphen in the name of a server or of its tool.
  const respelled = filter.replace(/\[.*?\]|-/g, (text) => (text === "-" ? "_" : text))
  return names[0]?.startsWith("mcp__") && namesAny(respelled, names.map((name) => name.replaceAll("-", "_")))
}

// Plain names match whole, and anything else is a regular expression. One that cannot be read matches all.
function namesAny(matcher, names) {
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/[|, ]/).some((name) => names.includes(name))
  try {
    return names.some((name) => new RegExp(matcher).test(name))
  } catch {
    return true
  }
}

function takesInput(tool, pattern, { tool_input: given, cwd }, project) {
  if (tool === "Bash") {
    const whole = wildcard(pattern.replace(/:\*$/, " *"))
    const line = String(given.command ?? "")
    const takesLine = (text) => whole.test(text) || /[ :]\*$/.test(pattern) && whole.test(text + " ")
    return [line, ...commands(line)].some(takesLine)
  }
  if (tool === "WebFetch") {
    return !URL.canParse(given.url) || wildcard(pattern.replace(/^domain:/, "")).test(new URL(given.url).hostname)
  }
  if (["Task", "Agent", "Skill"].includes(tool)) {
    const name = given.subagent_type || given.skill
    return !name || wildcard(pattern).test(name)
  }
  const files = given.file_paths ?? [given.file_path || given.notebook_path || given.path].filter(Boolean)
  const places = files.map((file) => inRealFolder(path.resolve(cwd, file)))
  return places.length === 0 || places.some((place) => takesFile(pattern, place, real(project)))
}

const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
const wildcard = (pattern) => new RegExp(`^${pattern.split("*").map(escape).join(".*")}$`, "s")

const token = /(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\s;&|()`<>'"\\])+|[<>]+&?|[;&|()`\n]/gs
const quoted = /\\(.)|'([^']*)'|"((?:\\.|[^"\\])*)"/gs
const beforeProgram = /^(\w+=.*|[!{]|if|then|elif|else|do|while|until|time)$/s

// commands lists the simple commands in a line for the shell, with their quotes taken off.
function commands(line) {
  const found = [[]]
  const inner = []
  let isTarget = false
  for (const text of line.replaceAll("\\\n", "").match(token) ?? []) {
    const words = found.at(-1)
    if (/^[;&|()`\n]$/.test(text)) found.push([])
    else if (!isTarget && !/^[<>]/.test(text) && (words.length > 0 || !beforeProgram.test(text))) {
      words.push(text.replace(quoted, (_, escaped, single, double) => {
        const start = double?.search(/\$\(|`/) ?? -1
        if (start >= 0) inner.push(...commands(double.slice(start + 1)))
        return escaped ?? single ?? double
      }))
    }
    isTarget = /^[<>]/.test(text)
  }
  return [...found.map((words) => words.join(" ")), ...inner]
}

// takesFile reads the pattern as .gitignore would, in the project's root. After "//" it is an absolute path.
function takesFile(pattern, file, project) {
  if (pattern.startsWith("//")) return glob(pattern.slice(1)).test(file)
  const clean = path.posix.normalize(pattern).replace(/^\/|\/$/g, "")
  const isAnchored = pattern.replace(/\/$/, "").includes("/")
  return glob(isAnchored ? clean : `**/${clean}`).test(path.relative(project, file).replaceAll(path.sep, "/"))
}

// glob matches a file, or a folder that holds it.
function glob(pattern) {
  const spell = (text) => text.replace(/\*\*\/|\/\*\*$|\*+|\[[^\]]+\]|\{[^{}]*\}|\\?./gs, (part) => {
    if (part === "**/") return "(.*/)?"
    if (part === "/**") return ""
    if (part[0] === "*") return "[^/]*"
    if (part === "?") return "[^/]"
    if (part.length > 2 && part[0] === "[") return part.replace("[!", "[^")
    if (part.length > 1 && part[0] === "{") return `(${part.slice(1, -1).split(",").map(spell).join("|")})`
    return escape(part.at(-1))
  })
  return new RegExp(`^${spell(pattern)}(/.*)?$`, "s")
}

// real follows the links in as much of a path as exists.
function real(file) {
  try {
    return realpathSync(file)
  } catch {
    return path.dirname(file) === file ? file : path.join(real(path.dirname(file)), path.basename(file))
  }
}

const inRealFolder = (file) => path.join(real(path.dirname(file)), path.basename(file))
