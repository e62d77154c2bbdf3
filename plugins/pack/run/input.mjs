// Puts what a client sends to a hook into Claude Code's terms. The client's own keys stay.

const fileKeys = {
  path: "file_path", file_text: "content", contents: "content", old_str: "old_string", new_str: "new_string",
}
// Gemini puts what a hook has said before the person's text.
const earlierContext = /^(<hook_context>.*?<\/hook_context>\s*)+/s

// translate returns the input for handlers, and all names that its tool answers to.
export function translate(settings, client, event, sent) {
  const input = withFields(sent, client.fields)
  input.hook_event_name = client.events[event].name
  input.cwd ||= sent.workspace_roots?.[0] ?? process.cwd()
  input.session_id = sent.parent_agent_id || input.session_id || sent.sessionId
  input.transcript_path ??= sent.transcriptPath
  input.agent_type ??= sent.agentName
  if (event === "session_start" && (!input.source || input.source === "new")) input.source = "startup"
  if (event === "prompt") input.prompt = String(input.prompt ?? "").replace(earlierContext, "")
  if (event.endsWith("stop")) input.stop_hook_active ||= sent.loop_count > 0
  if (input.agent_type) input.agent_type = withoutPlugin(settings, input.agent_type)
  if (!sent.tool_name) return { input, names: [] }

  const given = sent.tool_input ?? {}
  const tool = withFields(typeof given === "string" ? { command: given } : given, client.toolFields)
  let names = toolNames(client, event, sent)
  if (["Read", "Write", "Edit"].includes(names[0])) {
    for (const [own, usual] of Object.entries(fileKeys)) if (own in tool) tool[usual] ??= tool[own]
    const patch = [tool.command, tool.input, tool.patch].join("\n")
    const changes = [...patch.matchAll(/^\s*\*\*\* (Add File|Update File|Delete File|Move to): (.*\S)/gm)]
    if (!tool.file_path && changes.length > 0) {
      tool.file_paths = changes.map((change) => change[2])
      tool.file_path = tool.file_paths[0]
      names = [changes.every((change) => change[1] === "Add File") ? "Write" : "Edit"]
      if (changes.length > 1) names.push("Write", "Edit")
    }
  }
  for (const key of ["subagent_type", "skill"]) if (tool[key]) tool[key] = withoutPlugin(settings, tool[key])
  input.tool_name = names[0]
  input.tool_input = tool
  if (names.includes("Bash") && /powershell|pwsh/i.test(sent.tool_name)) names.push("PowerShell")
  if (names.includes("Bash") && sent.tool_name === "Monitor") names.push("Monitor")
  if (names.includes("Task")) names.push("Agent")
  if (names.includes("Edit")) names.push("MultiEdit")
  return { input, names }
}

function withFields(object, fields) {
  const result = { ...object }
  for (const [usual, own] of Object.entries(fields ?? {})) if (own in object) result[usual] = object[own]
  return result
}

function withoutPlugin(settings, name) {
  return settings.items.find((item) => name === `${settings.plugin}:${item}`) ?? name
}

// toolNames lists what a client's tool may be, the most likely first.
function toolNames(client, event, { tool_name: name, mcp_context: server }) {
  if (server?.server_name) return [`mcp__${server.server_name}__${server.tool_name}`]
  if (name === "apply_patch") return ["Edit"]
  if (Object.hasOwn(client.tools, name)) return [...client.tools[name]]
  if (name.startsWith("MCP:")) {
    // Cursor does not say which server it is, so a guard takes it for each of the kit's.
    const servers = event === "pre_tool" ? Object.keys(client.servers) : []
    return ["", ...servers].map((server) => `mcp__${server}__${name.slice("MCP:".length)}`)
  }
  // One server's name may be the start of another's, so the longer one is tried first.
  for (const [own, start] of Object.entries(client.servers).sort(([a], [b]) => b.length - a.length)) {
    if (name.startsWith(start) || name.startsWith(start.replaceAll("-", "_"))) {
      return [`mcp__${own}__${name.slice(start.length)}`]
    }
  }
  // Either name may hold the separator, so each way to split them is a reading.
  const [start, separator] = client.serverTool.split("%s")
  if (!separator || name.startsWith("mcp__") || !name.startsWith(start)) return [name]
  const words = name.slice(start.length).split(separator)
  const reading = (_, i) => `mcp__${words.slice(0, i + 1).join(separator)}__${words.slice(i + 1).join(separator)}`
  return words.length > 1 ? words.slice(1).map(reading).reverse() : [name]
}

// asKnown gives a call the names by which one handler knows the kit's servers, agents and skills.
export function asKnown(handler, call) {
  const known = (name) => name.replace(/^mcp__(.+?)__/, (_, server) => `mcp__${handler.servers?.[server] ?? server}__`)
  const input = structuredClone(call.input)
  if (input.agent_type) input.agent_type = handler.agents?.[input.agent_type] ?? input.agent_type
  if (input.tool_name) {
    input.tool_name = handler.isReferences && input.tool_name === "Task" ? "Agent" : known(input.tool_name)
    const tool = input.tool_input
    if (tool.subagent_type) tool.subagent_type = handler.agents?.[tool.subagent_type] ?? tool.subagent_type
    if (tool.skill) tool.skill = handler.skills?.[tool.skill] ?? tool.skill
  }
  return { input, names: call.names.map(known) }
}
