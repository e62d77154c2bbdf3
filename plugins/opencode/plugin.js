// Written by kit. It passes opencode's events to "kit hook", and carries on if kit is missing or fails.
import { spawn } from "node:child_process"

const commands = {}
const withoutKit = {}
const timeoutMs = 600_000
// opencode has no limit of its own on how often a finished turn is reopened.
const maxFollowUps = 50

const rules = []

const matches = (pattern, text) => {
  const expression = pattern.replace(/[.+^${}()|[\]\\]/g, "\\$&").replaceAll("*", ".*").replaceAll("?", ".")
  return new RegExp(`^${expression.replace(/ \.\*$/, "( .*)?")}$`, "s").test(text)
}

// The last match wins, so the kits' rules go last: those that ask, the user's deny rules again, and those that deny.
const withRules = (permission) => {
  const all = typeof permission === "string" ? { "*": permission } : { ...permission }
  const patternsIn = (value) => Object.entries(typeof value === "string" ? { "*": value } : (value ?? {}))
  const putLast = (key, pattern, action) => {
    const others = patternsIn(all[key]).filter(([other]) => other !== pattern)
    delete all[key]
    all[key] = Object.fromEntries([...others, [pattern, action]])
  }
  const own = Object.entries(all)
  for (const { tool, patterns } of rules.filter(({ action }) => action === "ask")) {
    const isForTool = ([key]) => matches(key, tool.replace(/\*$/, "")) || matches(tool, key)
    const users = own.filter(isForTool).flatMap(([, value]) => patternsIn(value))
    const isDenied = (text) => users.findLast(([pattern]) => matches(pattern, text))?.[1] === "deny"
    const asked = patterns.filter((pattern) => !isDenied(pattern))
    for (const pattern of asked) putLast(`${tool}*`, pattern, "ask")
    const hasException = (pattern, i) => users.slice(i + 1).some(([later, action]) => action !== "deny" && matches(pattern, later))
    users.forEach(([pattern, action], i) => {
      if (action === "deny" && pattern !== "*" && !hasException(pattern, i)) putLast(`${tool}*`, pattern, "deny")
    })
  }
  for (const { tool, patterns } of rules.filter(({ action }) => action === "deny")) {
    for (const pattern of patterns) putLast(tool, pattern, "deny")
  }
  return all
}

export const Kit = async ({ client, directory }) => {
  const sessions = new Map()
  let servers = []

  const session = (id) => {
    if (!sessions.has(id)) {
      const parent = client.session.get({ path: { id } }).then((reply) => reply.data?.parentID, () => undefined)
      sessions.set(id, { parent, context: [], followUps: 0 })
    }
    return sessions.get(id)
  }

  // A subagent has a session of its own, under that of the conversation.
  const conversation = async (id) => {
    const parent = await session(id).parent
    return parent ? conversation(parent) : id
  }

  const notify = (message) => client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {})

  const run = async (event, id, fields) => {
    if (!commands[event]) return {}
    const top = await conversation(id)
    const input = { session_id: top, agent_id: top === id ? undefined : id, cwd: directory, ...fields }
    const reply = await new Promise((resolve) => {
      const [program, ...args] = commands[event]
      const child = spawn(program, args, { cwd: directory, stdio: ["pipe", "pipe", "ignore"], timeout: timeoutMs })
      let output = ""
      child.stdout.setEncoding("utf8").on("data", (text) => (output += text))
      child.on("error", () => resolve(event === "session_start" ? JSON.stringify(withoutKit) : ""))
      child.on("close", () => resolve(output))
      child.stdin.on("error", () => {}).end(JSON.stringify(input))
    }).then(JSON.parse).catch(() => ({}))
    if (reply.systemMessage) notify(reply.systemMessage)
    const { additionalContext: context, updatedInput } = reply.hookSpecificOutput ?? {}
    return { refusal: reply.decision === "block" ? reply.reason : undefined, context, updatedInput }
  }

  const toolName = (tool) => {
    const server = servers.find((name) => tool.startsWith(`${name}_`))
    return server ? `mcp__${server}__${tool.slice(server.length + 1)}` : tool
  }

  return {
    config: async (config) => {
      servers = Object.keys(config.mcp ?? {}).sort((a, b) => b.length - a.length)
      if (rules.length === 0) return
      config.permission = withRules(config.permission)
    },

    "chat.message": async ({ sessionID: id }, { parts }) => {
      const state = session(id)
      // The first message is the earliest point at which opencode waits for a hook.
      if (!state.started && !(await state.parent)) {
        state.started = true
        state.start = (await run("session_start", id, { source: state.created ? "startup" : "resume" })).context
      }
      const prompt = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text).join("\n")
      const ours = prompt === state.followUp
      state.followUp = state.halted = undefined
      if (ours) return
      state.followUps = 0
      const { refusal, context } = await run("prompt", id, { prompt })
      if (refusal) {
        state.halted = true
        notify(refusal)
        throw new Error(refusal)
      }
      state.context = context ? [context] : []
    },

    "experimental.chat.system.transform": async ({ sessionID: id }, { system }) => {
      const state = sessions.get(id)
      if (state) system.push(...[state.start, ...state.context].filter(Boolean))
    },

    "tool.execute.before": async ({ tool, sessionID: id }, { args }) => {
      const { refusal, context, updatedInput } = await run("pre_tool", id, { tool_name: toolName(tool), tool_input: args })
      if (refusal) throw new Error(refusal)
      if (context) session(id).context.push(context)
      if (!updatedInput) return
      // opencode goes on with the object that it passed, so that one has to change. A command keeps its description.
      for (const key of Object.keys(args)) if (tool !== "bash" || key !== "description") delete args[key]
      Object.assign(args, updatedInput)
    },

    "tool.execute.after": async ({ tool, sessionID: id, args }, result) => {
      const { refusal, context } = await run("post_tool", id, { tool_name: toolName(tool), tool_input: args, tool_response: result?.output ?? result })
      const texts = [refusal, context].filter(Boolean)
      // In the result, a text lasts as long as the conversation does.
      if (typeof result?.output === "string") result.output = [result.output, ...texts].join("\n\n")
      else session(id).context.push(...texts)
    },

    event: async ({ event: { type, properties } }) => {
      if (type === "session.created") session(properties.info.id).created = true
      if (type === "session.deleted") sessions.delete(properties.info.id)
      const id = properties?.sessionID ?? properties?.part?.sessionID ?? properties?.info?.sessionID
      const state = sessions.get(id)
      if (!state) return
      if (type === "message.part.updated" && properties.part.type === "text") state.lastText = properties.part.text
      if (type === "message.updated" && properties.info.role === "user") state.user = properties.info
      // A turn that the person broke off, or that failed, is not to be resumed.
      if (type === "session.error") state.halted = true
      if (type !== "session.idle" || state.halted || (await state.parent)) return
      const { refusal } = await run("stop", id, { stop_hook_active: state.followUps > 0, last_assistant_message: state.lastText })
      if (!refusal || state.followUps++ >= maxFollowUps) return
      state.followUp = refusal
      const body = { agent: state.user?.agent, model: state.user?.model, parts: [{ type: "text", text: refusal }] }
      await client.session.promptAsync({ path: { id }, body })
    },
  }
}
