#!/bin/sh
# Runs the script of a guard. A guard may refuse a call but approve none, so the client does not get to see an approval.
reply=$(sh "$1")
status=$?
approval='"(permissionDecision|permission|decision)"([[:space:]]*:[[:space:]]*"(allow|approve)")'
# The first expression joins the lines, since a key and its value need not be on one.
[ -z "$reply" ] || printf '%s\n' "$reply" | sed -E -e 'H;1h;$!d;x' -e "s/$approval/\"ignored\"\\2/g"
exit "$status"
