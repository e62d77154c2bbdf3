// An MCP server that notes its name with the value of a variable, its folder, and each call.
import { appendFileSync } from "node:fs"
import { homedir } from "node:os"
import { createInterface } from "node:readline"

const [name, variable] = process.argv.slice(2)
const note = (text) => appendFileSync(`${homedir()}/servers.log`, `${name} ${text}\n`)
note(`has ${process.env[variable]}`)
note(`is in ${process.cwd()}`)

const tool = (name) => ({ name, description: "A tool", inputSchema: { type: "object", properties: {} } })
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) continue
  if (method === "tools/call") note(`ran ${params.name}`)
  const result = {
    initialize: {
      protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name, version: "1" },
    },
    "tools/list": { tools: [tool("look"), tool("wipe")] },
    "tools/call": { content: [{ type: "text", text: "Done." }] },
  }[method]
  const answer = result ? { result } : { error: { code: -32601, message: "no such method" } }
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }))
}
