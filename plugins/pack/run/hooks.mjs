// Runs this plugin's handlers for one event: node hooks.mjs CLIENT EVENT.
// Handlers speak Claude Code's protocol. hooks.json says how each client differs from that.
import { spawn, spawnSync } from "node:child_process"
import { createHash } from "node:crypto"
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { homedir } from "node:os"
import path from "node:path"
import { text as readAll } from "node:stream/consumers"
import { fileURLToPath } from "node:url"
import { isDeepStrictEqual } from "node:util"
import { checkoutOf } from "./files.mjs"
import { takes } from "./filters.mjs"
import { asKnown, translate } from "./input.mjs"

const mostStopsInARow = 8
const patienceAtSessionEnd = 800 // milliseconds
const here = path.dirname(fileURLToPath(import.meta.url))
const settings = JSON.parse(readFileSync(path.join(here, "hooks.json"), "utf8"))
const [clientName, event, isDetached] = process.argv.slice(2)
const client = settings.clients[clientName]
const { handlers, replies } = client.events[event]
const isStop = event.endsWith("stop")
const canBlock = !["session_start", "subagent_start", "notification", "session_end"].includes(event)
const takesText = event === "session_start" || event === "prompt"
const join = (...texts) => texts.filter(Boolean).join("\n\n")

function findProject(start) {
  if (client.isReference && process.env[settings.projectVariable]) return process.env[settings.projectVariable]
  return checkoutOf(start) ?? start
}

// run starts a handler, and returns its answer.
function run(handler, input, project) {
  const env = { ...process.env, [settings.projectVariable]: project }
  for (const name of settings.unset) delete env[name]
  const script = [path.join(here, `hook.${handler.name}.sh`)]
  const line = JSON.stringify(input) + "\n"
  if (handler.async) {
    const child = spawn("sh", script, { env, detached: true, stdio: ["pipe", "ignore", "ignore"] })
    child.stdin.on("error", () => {}).end(line) // A handler need not read its input.
    child.unref()
    return {}
  }
  const limits = { timeout: handler.timeout * 1000, killSignal: "SIGKILL", maxBuffer: 16 << 20 }
  const ended = spawnSync("sh", script, { env, input: line, encoding: "utf8", detached: true, ...limits })
  const failed = (how) => {
    const text = `The hook ${settings.plugin}.${handler.name} ${how}`.trim()
    return handler.required ? { block: true, reason: text } : { notice: text }
  }
  if (ended.status === null) {
    if (ended.pid) spawnSync("sh", ["-c", `kill -KILL -${ended.pid}`])
    return failed(`did not finish: ${ended.error?.code ?? ended.signal}`)
  }
  const [stdout, stderr] = [ended.stdout.trim(), ended.stderr.trim()]
  if (ended.status === 0 && isGarbled(stdout)) {
    return failed("gave an answer that cannot be read: it must print one JSON object, and nothing else.")
  }
  if (ended.status === 0) return readReply(handler, stdout)
  if (ended.status === 2 && canBlock) return { block: true, reason: stderr || readReply(handler, stdout).reason }
  return failed(`failed with status ${ended.status}. ${stderr.split("\n").at(-1).slice(0, 300)}`)
}

function objectIn(stdout) {
  try {
    return stdout.startsWith("{") && JSON.parse(stdout)
  } catch {
    return false
  }
}

// isGarbled tells an answer that is cut off, malformed or mixed with a log from plain text.
function isGarbled(stdout) {
  if (objectIn(stdout) || !stdout.includes("{")) return false
  const key = /[{,]\s*["']?(decision|continue|hookSpecificOutput|permissionDecision|systemMessage)["']?\s*:/
  const [hasKey, opens, closes] = [key.test(stdout), stdout.startsWith("{"), stdout.endsWith("}")]
  // A text for the model may quote an answer.
  return takesText ? hasKey && (opens || closes) : hasKey || opens && !closes
}

// readReply takes "allow" for no answer, so that the client's own permissions still apply.
function readReply(handler, stdout) {
  const said = objectIn(stdout)
  if (!said) return takesText ? { context: stdout } : {}
  const specific = said.hookSpecificOutput ?? {}
  const unheeded = ["updatedToolOutput", "updatedMCPToolOutput"].filter((key) => specific[key])
    .map((key) => `A hook of ${settings.plugin} answered with ${key}, which has no effect.`)
  const answer = { context: specific.additionalContext, notice: join(said.systemMessage, ...unheeded) }
  const permission = event === "pre_tool" && specific.permissionDecision
  const reason = specific.permissionDecisionReason || said.reason
  if (said.continue === false && (isStop || !canBlock)) {
    return { ...answer, halt: true, notice: join(answer.notice, said.stopReason) }
  }
  if (said.continue === false) return { ...answer, block: true, reason: said.stopReason || reason }
  if (["block", "deny"].includes(said.decision) || permission === "deny") {
    return { ...answer, block: true, reason: reason || answer.notice }
  }
  // An agent can read the context only if it goes on.
  if (answer.context && (event === "subagent_stop" || isStop && handler.isReferences)) return { ...answer, block: true }
  const updated = event === "pre_tool" && specific.updatedInput
  if (updated && updated.constructor !== Object) {
    return { block: true, reason: "A hook's updatedInput is no JSON object." }
  }
  return { ...answer, ask: permission === "ask", reason, updated }
}

// mayKeepGoing counts how often in a row the agent was kept from stopping, since some clients set no limit.
function mayKeepGoing(input, blocks) {
  const folder = path.join(homedir(), ".local/share/agent-plugins", settings.plugin, ".stops")
  const file = path.join(folder, createHash("sha256").update(`${input.session_id} ${input.agent_id}`).digest("hex"))
  const count = input.stop_hook_active && existsSync(file) ? Number(readFileSync(file, "utf8")) : 0
  if (!blocks || count >= mostStopsInARow) {
    rmSync(file, { force: true })
    return false
  }
  mkdirSync(folder, { recursive: true })
  writeFileSync(file, String(count + 1))
  return true
}

// fill merges one of the client's replies into the whole, with a value in its slot.
function fill(whole, template, value) {
  for (const [key, part] of Object.entries(template ?? {})) {
    if (typeof part === "object") whole[key] = fill(whole[key] ?? {}, part, value)
    else if (part === "<input>") whole[key] = value
    else if (String(part).includes("<text>")) whole[key] = join(whole[key], part.replace("<text>", () => value))
    else whole[key] = part
  }
  return whole
}

// canUpdate is false where the handler saw other keys or names than the client's, which would have to be put back.
function canUpdate(sent, updated) {
  const { input } = translate(settings, client, event, sent)
  const hasOwnNames = handlers.some((handler) => handler.agents || handler.skills) &&
    ["Task", "Skill"].includes(input.tool_name)
  const dropsKey = Object.keys(input.tool_input).some((key) => !(key in updated))
  return replies.update && isDeepStrictEqual(input.tool_input, sent.tool_input) && !hasOwnNames &&
    !(client.merges && dropsKey && input.tool_name.startsWith("mcp__"))
}

function replyTo(answers, call, sent) {
  // A handler that runs again may say the same thing twice.
  const texts = (key, keep = () => true) => join(...new Set(answers.filter(keep).map((answer) => answer[key])))
  let blocks = answers.some((answer) => answer.block)
  let reason = texts("reason", (answer) => (blocks ? answer.block : answer.ask))
  if (isStop) {
    blocks = mayKeepGoing(call.input, blocks && !answers.some((answer) => answer.halt))
    reason = join(reason, texts("context"))
  }
  const updated = answers.findLast((answer) => answer.updated)?.updated
  const reply = {}
  const asks = answers.some((answer) => answer.ask)
  // A client that cannot ask refuses the call, and must then not get a changed input.
  if (updated && !blocks && (!asks || client.asks)) {
    blocks = !canUpdate(sent, updated)
    // Copilot needs the description of a shell command, which handlers often leave out.
    const kept = call.input.tool_name === "Bash" ? { description: sent.tool_input.description } : {}
    if (blocks) reason = `A hook wants this call made with this input instead: ${JSON.stringify(updated)}`
    else fill(reply, replies.update, { ...kept, ...updated })
  }
  reason ||= "A hook objected and gave no reason."
  if (blocks) fill(reply, replies.block, reason)
  else if (asks) fill(reply, replies.ask, reason)
  if (texts("context")) fill(reply, replies.context, texts("context"))
  if (texts("notice")) {
    fill(reply, replies.notice, texts("notice"))
    if (!replies.notice) console.error(texts("notice"))
  }
  return reply
}

// runAll returns the answers of the handlers that a call concerns.
function runAll(call, project) {
  const original = call.input.tool_input
  let current = original
  const answers = []
  // lastInputs holds what each handler has last seen or made, and changers those that have changed the input.
  const [lastInputs, changers] = [new Map(), new Set()]
  const view = (handler, input) => asKnown(handler, { ...call, input: { ...call.input, tool_input: input } })
  const concerns = (handler, input) => takes(handler, view(handler, input), project)

  function ask(handler, input) {
    const known = view(handler, input)
    if (known.names[0]?.startsWith("mcp__")) {
      // Where the name of a server's tool has several readings, the handler gets the one that it has asked for.
      known.input.tool_name = known.names.find((name) => takes(handler, { ...known, names: [name] }, project))
    }
    // A handler with a filter for files looks for the file in the input, but the shell's tool has no such key.
    const file = takes(handler, known, project)?.file
    const shown = file ? { ...known.input, tool_input: { ...known.input.tool_input, file_path: file } } : known.input
    const answer = run(handler, shown, project)
    if (file) delete answer.updated?.file_path
    // Some handlers return each input, whether they have changed it or not. None may change it twice.
    if (isDeepStrictEqual(answer.updated, known.input.tool_input) || changers.has(handler)) answer.updated = undefined
    // A change must build on those before it.
    if (answer.updated && input !== current) return ask(handler, current)
    if (answer.updated) {
      current = answer.updated
      changers.add(handler)
    }
    lastInputs.set(handler, answer.updated || input)
    answers.push(answer)
  }

  for (const handler of handlers) {
    const input = handler.order ? current : original
    if (concerns(handler, original) || input !== original && concerns(handler, input)) ask(handler, input)
  }
  // No guard may miss the input that really runs.
  const isDue = (handler) => !handler.async && lastInputs.get(handler) !== current && concerns(handler, current)
  while (current !== original && !answers.some((answer) => answer.block) && handlers.some(isDue)) {
    ask(handlers.find(isDue), current)
  }
  return answers
}

function respond(sent) {
  // The end of a subagent is not that of the turn, and a turn that was broken off is not to be resumed.
  const isOfSubagent = sent.parent_agent_id || sent.agent_id
  if (event === "stop" && (isOfSubagent || ["aborted", "error"].includes(sent.status))) return
  const call = translate(settings, client, event, sent)
  const answers = runAll(call, findProject(call.input.cwd))
  const reply = answers.length > 0 ? replyTo(answers, call, sent) : {}
  if (Object.keys(reply).length > 0) console.log(JSON.stringify(reply))
}

// outliveClient leaves the event to a second process, and waits for that only as long as the client would.
function outliveClient(payload) {
  const child = spawn(process.execPath, [...process.argv.slice(1), "detached"], { detached: true })
  child.stdout.pipe(process.stdout)
  child.stderr.pipe(process.stderr)
  child.stdin.end(payload)
  setTimeout(process.exit, patienceAtSessionEnd).unref()
}

const payload = (await readAll(process.stdin)).replace(/^\uFEFF/, "")
if (event === "session_end" && client.cutsSessionEnd && !isDetached) outliveClient(payload)
else respond(JSON.parse(payload))
