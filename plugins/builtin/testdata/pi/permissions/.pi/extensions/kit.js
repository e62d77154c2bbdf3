// Written by kit. It passes the client's events to "kit hook", and carries on if kit is missing or fails.
import { spawn } from "node:child_process"

const commands = {"pre_tool":["kit","hook","pre_tool","--adapter","pi"],"session_start":["kit","hook","session_start","--adapter","pi"]}
const withoutKit = {"systemMessage":"The guards of this project are off, because the program kit is not on PATH. Install it, and run kit trust.","hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"Tell the user this: The guards of this project are off, because the program kit is not on PATH. Install it, and run kit trust."}}
