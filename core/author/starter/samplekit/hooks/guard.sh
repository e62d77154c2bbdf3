#!/bin/sh
# Status 2 refuses the tool call, and the agent is told why.
echo "Do not force a push: it can destroy other people's commits." >&2
exit 2
