export default function (pi) {
  // Pi takes context only when a turn starts, or with a tool's result, so it waits here until then.
  let waiting = ""
  let followUp
  let continued = false

  const ask = async (event, ctx, fields) => {
    const answer = await run(event, { session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd, ...fields })
    if (answer.notice) ctx.ui?.notify(answer.notice, "info")
    waiting = join(waiting, answer.context)
    return answer.refusal
  }

  const take = (refusal) => {
    const text = join(refusal, waiting)
    waiting = ""
    return text
  }

  const textOf = (message) => [message?.content ?? []].flat().map((part) => part.text ?? "").join("")

  pi.on("session_start", async ({ reason }, ctx) => {
    await ask("session_start", ctx, { source: { new: "clear", startup: "startup" }[reason] ?? "resume" })
  })

  pi.on("input", async ({ text, source }, ctx) => {
    continued = text === followUp
    followUp = undefined
    // An extension's message is no prompt of the person's, and Pi would end a headless session while kit judged it.
    const refusal = source === "extension" ? undefined : await ask("prompt", ctx, { prompt: text })
    if (!refusal) return
    ctx.ui?.notify(refusal, "warning")
    return { action: "handled" }
  })

  pi.on("before_agent_start", () => {
    const content = take()
    if (content) return { message: { customType: "kit", content, display: false } }
  })

  pi.on("tool_call", async ({ toolName, input }, ctx) => {
    const reason = await ask("pre_tool", ctx, { tool_name: toolName, tool_input: input })
    if (reason) return { block: true, reason }
  })

  pi.on("tool_result", async ({ toolName, input, content }, ctx) => {
    const fields = { tool_name: toolName, tool_input: input, tool_response: textOf({ content }) }
    const text = take(await ask("post_tool", ctx, fields))
    if (text) return { content: [...content, { type: "text", text }] }
  })

  pi.on("agent_end", async ({ messages }, ctx) => {
    const last = messages?.findLast((message) => message.role === "assistant")
    // A turn that the person broke off, or that failed, is not to be resumed.
    if (last?.stopReason === "aborted" || last?.stopReason === "error") return
    followUp = await ask("stop", ctx, { stop_hook_active: continued, last_assistant_message: textOf(last) })
    if (followUp) pi.sendUserMessage(followUp, { deliverAs: "followUp" })
  })
}
