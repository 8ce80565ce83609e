#!/bin/sh
# Usage: event.sh EVENT [mail] [gate]     A vendor CLI's hook, with the payload on stdin.
#   mail  The vendor shows this hook's output to the agent, so it prints a message that the daemon left, if any.
#   gate  A model request follows this hook, so it waits for as long as the daemon holds requests back.
. "${0%/*}/common.sh"
[ -e "$dir/events" ] || exec cat >/dev/null
spool

# Each agent takes each message once. Only a subagent's payload has an agent_id before its event name.
claim() {
  set -- "$dir"/mail/*
  [ -e "$1" ] || return 0
  agent=$(LC_ALL=C sed -n 's/"hook_event_name".*//; s/.*"agent_id":"\([A-Za-z0-9_-]*\)".*/\1/p; q' "$dir/$payload")
  audience=main
  [ -z "$agent" ] || audience=sub
  for message in "$dir"/mail/*."$audience"; do
    name=${message##*/}
    mark=$dir/taken/$name.$agent
    [ ! -e "$mark" ] && reply=$(cat "$message") && (set -C && : >"$mark") && claimed=$name && return 0
  done 2>/dev/null
}

claimed=-
case " $* " in *' mail '*) claim ;; esac
announce "$1" "$payload" "$claimed"
revive

# On a guarded account a request waits until the daemon has counted it, which it shows by removing the payload.
case " $* " in *' gate '*)
  pause=0.005 tries=0
  while { [ -e "$dir/guard" ] && [ -e "$dir/$payload" ]; } || [ -e "$dir/hold" ]; do
    sleep "$pause"
    tries=$((tries + 1))
    [ "$tries" -lt 40 ] || pause=0.2
    [ $((tries % 50)) -ne 0 ] || revive
  done
  ;;
esac
[ "$claimed" = - ] || printf '%s\n' "$reply"
exit 0
