// Decides whether a call passes a hook's filters. It aims to take each call that kit takes, and may take more.
import path from "node:path"
import { domainToUnicode } from "node:url"
import { fileInLine, takesFiles, takesSearch } from "./files.mjs"
import { takesLine, wildcard } from "./shell.mjs"

// subjects holds the field that a matcher is tested against at each event.
const subjects = {
  SessionStart: "source", SessionEnd: "reason", SubagentStart: "agent_type", SubagentStop: "agent_type",
  PreCompact: "trigger", Notification: "notification_type",
}

// takes returns nothing for a call that is not the handler's. Otherwise it returns an object,
// which has the file if a filter for files has taken a shell command.
export function takes(handler, call, project) {
  const { input } = call
  if (handler.sources && !handler.sources.includes(input.source)) return
  const subject = input[subjects[input.hook_event_name]]
  if (handler.matcher && subject && !namesAny(handler.matcher, [subject])) return
  if (!handler.tools) return {}
  for (const filter of handler.tools) {
    const [, tool = filter, pattern] = /^(\w+)\((.*)\)$/s.exec(filter) ?? []
    // A handler that was written for a client expects only the tools that its filter names.
    const isForAnyTool = pattern && ["Read", "Edit"].includes(tool) && !handler.isReferences
    if (isForAnyTool && call.names.includes("Bash")) {
      const cwd = folderOf(input, "workdir cwd dir_path directory working_directory")
      const file = fileInLine(tool, pattern, lineOf(input), cwd, project)
      if (file) return { file }
      continue
    }
    if (takesTool(tool, pattern, call, project)) return {}
    if (isForAnyTool && takesOtherTool(tool, pattern, call, project)) return {}
  }
}

const lineOf = (input) => [input.tool_input.command].flat().join(" ")

function takesTool(tool, pattern, { input, names }, project) {
  // A rule for editing files covers every tool that writes them.
  const tools = tool === "Edit" && pattern ? "Edit|Write|NotebookEdit" : tool
  return namesTool(tools, names) && (!pattern || pattern === "*" || takesInput(tool, pattern, input, project))
}

const changesSomething = /write|edit|create|move|delete|replace|update|patch|insert|rename/i

// takesOtherTool is for a tool that a filter for files does not name, such as a search or the tool of a server.
function takesOtherTool(tool, pattern, { input, names }, project) {
  const onlyWrites = names.includes("Write") && !names.includes("Edit")
  const applies = tool === "Read" ? !onlyWrites : changesSomething.test(names[0]?.split("__").at(-1))
  if (!applies) return false
  const isSearch = tool === "Read" && (names.includes("Grep") || names.includes("Read"))
  const globs = isSearch ? textsOf(input, "glob include include_pattern includePattern") : []
  return takesFiles(pattern, filesOf(input), input.cwd, project) ||
    takesSearch(pattern, globs, folderOf(input, "path dir_path file_path"), project)
}

// textsOf returns what a tool's input has under some keys, each of which may hold a text or a list.
function textsOf(input, keys) {
  return keys.split(/\s+/).flatMap((key) => input.tool_input[key]).filter((text) => text && typeof text === "string")
}

const folderOf = (input, keys) => path.resolve(input.cwd, textsOf(input, keys)[0] ?? ".")
const filesOf = (input) => textsOf(input, `file_path file_paths filePath notebook_path absolute_path relative_path
  path paths dir_path source destination`)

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

function takesInput(tool, pattern, input, project) {
  if (tool === "Bash" || tool === "PowerShell") return takesLine(pattern, lineOf(input), input.cwd)
  if (tool === "WebFetch") {
    const wanted = wildcard(plainHost(pattern.replace(/^domain:/, "")))
    const hosts = textsOf(input, "url urls").map((url) => URL.canParse(url) && plainHost(new URL(url).hostname))
    return hosts.length === 0 || hosts.some((host) => !host || wanted.test(host) || wanted.test(domainToUnicode(host)))
  }
  if (["Task", "Agent", "Skill"].includes(tool)) {
    const [name] = textsOf(input, "subagent_type skill name")
    return !name || wildcard(pattern).test(name)
  }
  const files = filesOf(input)
  return files.length === 0 || takesFiles(pattern, files, input.cwd, project)
}
