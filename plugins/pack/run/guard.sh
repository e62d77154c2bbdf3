#!/bin/sh
# Runs the script of a guard. A guard may refuse a call but approve none, so the client does not get to see an approval.
reply=$(sh "$1")
status=$?
printf '%s\n' "$reply" |
  sed -E 's/"(permissionDecision|decision)"([[:space:]]*:[[:space:]]*"(allow|approve)")/"ignored"\2/g'
exit "$status"
