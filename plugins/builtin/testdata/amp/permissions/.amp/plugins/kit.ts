// Written by kit. It passes the client's events to "kit hook", and carries on if kit is missing or fails.
import { spawn } from "node:child_process"

const commands = {"pre_tool":["kit","hook","pre_tool","--adapter","amp"]}
const withoutKit = {}
