// Decides whether a call passes a hook's filters, as kit does.
import { realpathSync } from "node:fs"
import { homedir } from "node:os"
import path from "node:path"
import { domainToUnicode } from "node:url"
import { escape, takesLine, wildcard } from "./shell.mjs"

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
    // A rule for editing files covers every tool that writes them.
    const tools = tool === "Edit" && pattern ? "Edit|Write|NotebookEdit" : tool
    return namesTool(tools, names) && (!pattern || pattern === "*" || takesInput(tool, pattern, input, project))
  })
}

function namesTool(filter, names) {
  if (namesAny(filter, names)) return true
  // Some clients put an underscore for each hyphen in the name of a server or of its tool.
  const respelled = filter.replace(/\\.|\[.*?\]|-/g, (text) => (text === "-" ? "_" : text))
  return names[0]?.startsWith("mcp__") && namesAny(respelled, names.map((name) => name.replaceAll("-", "_")))
}

// Plain names match whole, and anything else is a regular expression.
function namesAny(matcher, names) {
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/[|, ]/).some((name) => names.includes(name))
  return names.some((name) => new RegExp(matcher, "u").test(name))
}

const plainHost = (name) => name.toLowerCase().replace(/\.$/, "")

function takesInput(tool, pattern, { tool_input: given, cwd }, project) {
  if (tool === "Bash") return takesLine(pattern, String(given.command ?? ""))
  if (tool === "WebFetch") {
    const host = URL.canParse(given.url) && plainHost(new URL(given.url).hostname)
    const wanted = wildcard(plainHost(pattern.replace(/^domain:/, "")))
    return !host || wanted.test(host) || wanted.test(domainToUnicode(host))
  }
  if (["Task", "Agent", "Skill"].includes(tool)) {
    const name = given.subagent_type || given.skill
    return !name || wildcard(pattern).test(name)
  }
  const files = given.file_paths ?? [given.file_path || given.notebook_path || given.path].filter(Boolean)
  return files.length === 0 || files.some((file) => {
    const place = path.resolve(cwd, file.replace(/^~(?=\/)/, homedir))
    if (!pattern.startsWith("~/")) return takesFile(pattern, inRealFolder(place), real(project))
    // The home and the folders in it are often links, so the path counts both as written and as resolved.
    const inHome = pattern.slice(1)
    return takesFile(inHome, place, homedir()) || takesFile(inHome, inRealFolder(place), real(homedir()))
  })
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
