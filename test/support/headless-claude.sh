#!/bin/sh
# Stands for Claude Code in a sign-in, a poll and a milestone, in a few milliseconds and with no model.
# Files in the account's home steer it: `signed-in`, `used` (percent of the five-hour window) and `paid`.
# A milestone runs $STUB_AGENT with the prompt on stdin, and gives what that prints as its result.
home=$CLAUDE_CONFIG_DIR
case $* in
  'auth login'*)
    printf 'Open https://sign-in.example/start?state=1 and paste the code: '
    read -r code
    [ "$code" = right-code ] && : >"$home/signed-in"
    ;;
  auth*)
    [ -e "$home/signed-in" ] || exec echo '{"loggedIn":false}'
    echo '{"loggedIn":true,"authMethod":"claude.ai","subscriptionType":"max","email":"'"${home##*/}"'@example.com"}'
    ;;
  *--input-format*)
    paid=false used=10
    [ ! -e "$home/paid" ] || paid=true
    [ ! -e "$home/used" ] || read -r used <"$home/used"
    echo '{"cachedUsageUtilization":{"fetchedAtMs":9000000000000}}' >"$home/.claude.json"
    echo '{"type":"control_response","response":{"response":{"rate_limits":{"extra_usage":{"is_enabled":'$paid'},"limits":[{"kind":"session","percent":'"$used"'}]}}}}'
    ;;
  *)
    echo "$*" >>"$home/runs"
    echo '{"type":"system","subtype":"init","session_id":"conversation-'$$'"}'
    echo "working on ${AIQ_ITEM:-the task}"
    printf '{"type":"result","is_error":false,"structured_output":%s}\n' "$("$STUB_AGENT")"
    ;;
esac
