input=$(cat)
printf '%s\n' "$input" >>"$HOME/guard.log"
case $input in
*'"tool_name":"Bash"'*'touch forbidden'*)
  echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse",
    "permissionDecision":"deny","permissionDecisionReason":"The parcel forbids this"}}'
  ;;
esac
