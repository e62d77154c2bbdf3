// Written by kit. It passes opencode's events to "kit hook", and carries on if kit is missing or fails.
import { spawn } from "node:child_process"

const commands = {"pre_tool":["kit","hook","pre_tool","--adapter","kilo"],"session_start":["kit","hook","session_start","--adapter","kilo"]}
const withoutKit = {"systemMessage":"The guards of this project are off, because the program kit is not on PATH. Install it, and run kit trust.","hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"Tell the user this: The guards of this project are off, because the program kit is not on PATH. Install it, and run kit trust."}}
[
  // The user is asked for "Bash(terraform apply *)".
  // The user is asked for "Edit(migrations/**)".
  {"tool":"read*","patterns":["*/.env","*/.env/*",".env",".env/*"],"action":"deny"},
  {"tool":"edit*","patterns":["*/.env","*/.env/*",".env",".env/*"],"action":"deny"},
  {"tool":"read*","patterns":["secrets","secrets/*"],"action":"deny"},
  {"tool":"edit*","patterns":["secrets","secrets/*"],"action":"deny"},
  {"tool":"edit*","patterns":["*.lock","*.lock/*","*.sum","*.sum/*","*/*.lock","*/*.lock/*","*/*.sum","*/*.sum/*"],"action":"deny"},
  {"tool":"bash*","patterns":["git push --force *"],"action":"deny"},
  {"tool":"background_process*","patterns":["git push --force *"],"action":"deny"},
  {"tool":"bash*","patterns":["rm -rf /"],"action":"deny"},
  {"tool":"background_process*","patterns":["rm -rf /"],"action":"deny"},
  {"tool":"bash*","patterns":["git * --no-verify"],"action":"deny"},
  {"tool":"background_process*","patterns":["git * --no-verify"],"action":"deny"},
  {"tool":"docs_drop","patterns":["*"],"action":"deny"},
  {"tool":"bash*","patterns":["terraform apply *"],"action":"ask"},
  {"tool":"background_process*","patterns":["terraform apply *"],"action":"ask"},
  {"tool":"edit*","patterns":["*/migrations","*/migrations/*","migrations","migrations/*"],"action":"ask"},
]