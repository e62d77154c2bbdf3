// Written by kit. It passes the client's events to "kit hook", and carries on if kit is missing or fails.
import { spawn } from "node:child_process"

const commands = {}
const withoutKit = {}
const timeoutMs = 600_000

const run = async (event, input) => {
  if (!commands[event]) return {}
  const reply = await new Promise((resolve) => {
    const [program, ...args] = commands[event]
    const child = spawn(program, args, { cwd: input.cwd, stdio: ["pipe", "pipe", "ignore"], timeout: timeoutMs })
    let output = ""
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text))
    child.on("error", () => resolve(event === "session_start" ? JSON.stringify(withoutKit) : ""))
    child.on("close", () => resolve(output))
    child.stdin.on("error", () => {}).end(JSON.stringify(input))
  }).then(JSON.parse).catch(() => ({}))
  return {
    refusal: reply.decision === "block" ? reply.reason : undefined,
    context: reply.hookSpecificOutput?.additionalContext,
    notice: reply.systemMessage,
  }
}

const join = (...texts) => texts.filter(Boolean).join("\n\n")
