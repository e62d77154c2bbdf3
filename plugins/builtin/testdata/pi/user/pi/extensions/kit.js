// Written by kit. It passes the client's events to "kit hook", and carries on if kit is missing or fails.
import { spawn } from "node:child_process"

const commands = {"post_tool":["kit","hook","post_tool","--adapter","pi","--global"],"pre_tool":["kit","hook","pre_tool","--adapter","pi","--global"],"stop":["kit","hook","stop","--adapter","pi","--global"]}
const withoutKit = {}
