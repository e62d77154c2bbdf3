#!/bin/sh
# Starts hooks.mjs, or says why it cannot.
if ! command -v node >/dev/null; then
  echo "The plugin in ${0%/run/*} needs Node.js 20 or newer for its hooks. Install that, or remove the plugin." >&2
  exit 1
fi
exec node "${0%.sh}.mjs" "$@"
