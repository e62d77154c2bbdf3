// Written by kit. It passes opencode's events to "kit hook", and carries on if kit is missing or fails.
import { spawn } from "node:child_process"

const commands = {"post_tool":["kit","hook","post_tool","--adapter","kilo","--global"],"pre_tool":["kit","hook","pre_tool","--adapter","kilo","--global"],"stop":["kit","hook","stop","--adapter","kilo","--global"]}
const withoutKit = {}
