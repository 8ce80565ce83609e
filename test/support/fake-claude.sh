#!/bin/sh
# Speaks just enough of Claude Code's protocol to carry a session, in a few milliseconds and with no model.
# Each launch leaves its prompt in $FAKE_LAUNCHES/<account>.<pid> once it is at work. Then it waits for a signal:
# USR1 is the usage limit, and USR2 the end of the turn. With FAKE_FORGETS set, a resumed history is refused.
account=${CLAUDE_CONFIG_DIR##*/}
case $1 in
  auth) exec echo '{"loggedIn":true,"authMethod":"claude.ai","email":"'"$account"'@example.com"}' ;;
  --print) exec echo '{"type":"control_response","response":{"response":{"rate_limits":{"extra_usage":{"is_enabled":false},"limits":[{"kind":"session","percent":10}]}}}}' ;;
esac

id=conversation-$$ resumed= script= last=
for word do
  case $last in
    --settings) script=$(sed 's|.*"command":"\([^"]*/event\.sh\)".*|\1|' "$word") ;;
    --resume) id=$word resumed=1 ;;
  esac
  last=$word
done
transcript=$PWD.$id.jsonl

# Usage: hook FIELDS EVENT [OPTIONS]
hook() {
  fields=$1
  shift
  [ -z "$script" ] || "$script" "$@" >/dev/null <<END
{"session_id":"$id","transcript_path":"$transcript","hook_event_name":"$1",$fields}
END
}

: >>"$transcript"
hook '"source":"startup"' SessionStart
hook '"prompt":"[aiq continue]"' UserPromptSubmit gate
if [ -n "$resumed" ] && [ -n "$FAKE_FORGETS" ]; then
  hook '"error":"invalid_request","error_details":"400 Invalid signature in thinking block"' StopFailure
else
  hook '"tool_name":"Read","tool_use_id":"1"' PreToolUse
  hook '"tool_calls":[]' PostToolBatch mail gate
  limit='"error":"rate_limit","last_assistant_message":"You'\''ve hit your session limit"'
  trap 'hook "$limit" StopFailure' USR1
  trap 'hook "\"last_assistant_message\":\"Done.\"" Stop' USR2
  printf '%s\n' "$last" >"$FAKE_LAUNCHES/$account.$$"
fi
while [ -t 0 ]; do read -r _; done
