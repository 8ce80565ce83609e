#!/bin/sh
# Usage: event.sh EVENT [mail | prompt] [gate] [ask]     A vendor CLI's hook, with the payload on stdin.
#   mail    The vendor shows this hook's output to the agent, so it prints the messages that the daemon left, if any.
#   prompt  The same, with only the messages that go with a prompt.
#   gate    A model request follows this hook, so it waits for as long as the daemon holds requests back.
#   ask     The agent wants something from the user. In a job the hook waits, and prints the daemon's refusal, if any.
. "${0%/*}/common.sh"
options=" $* "

# With its folder gone nothing can judge a request, so the request waits until the daemon ends the launch.
require_folder() {
  until [ -e "$dir/events" ]; do
    case $options in *' gate '*) ;; *) exec cat >/dev/null ;; esac
    [ -n "$AIQ_LAUNCH" ] && kill -0 "$PPID" 2>/dev/null || exec cat >/dev/null
    revive
    sleep 1
  done
}

require_folder
spool
# The daemon removes a payload once it has read it.
command exec 4<"$dir/$payload"

# Each agent takes each message once. Only a subagent's payload has an agent_id before its event name.
# Claude Code moves more than 10,000 characters to a file, so what does not fit waits for the next hook.
claim() {
  case $options in *' mail '*) wanted='main prompt' ;; *' prompt '*) wanted=prompt ;; *) return 1 ;; esac
  set -- "$dir"/mail/*
  [ -e "$1" ] || return 1
  agent=${agent-$(LC_ALL=C sed -n 's/"hook_event_name".*//; s/.*"agent_id":"\([A-Za-z0-9_-]*\)".*/\1/p; q' <&4)}
  [ -z "$agent" ] || wanted=sub
  taken= room=8500
  for message do
    name=${message##*/}
    mark=$dir/taken/$name.$agent
    case " $wanted " in *" ${name##*.} "*) ;; *) continue ;; esac
    [ ! -e "$mark" ] && IFS= read -r text <"$message" || continue
    # The user's messages keep their order, and leave room for a wrap-up.
    case $name in
      *-message.*) [ -z "$reply" ] || [ $((${#reply} + ${#text})) -lt "$room" ] || { room=0; continue; } ;;
      *) [ -z "$reply" ] || [ $((${#reply} + ${#text})) -lt 9900 ] || continue ;;
    esac
    (set -C && : >"$mark") || continue
    reply=${reply:+$reply\\n\\n}$text taken=${taken:+$taken,}$name
  done 2>/dev/null
  [ -n "$taken" ]
}

# On a guarded account a request waits until the daemon has counted it.
await_count() {
  pause=0.005 tries=0
  while [ -e "$dir/guard" ] && [ -e "$dir/$payload" ]; do
    sleep "$pause"
    tries=$((tries + 1))
    [ "$tries" -lt 40 ] || pause=0.2
    [ $((tries % 50)) -ne 0 ] || revive
  done
}

# A hold can last for days. The daemon ends it with a line on the FIFO, and the sleep's end is a time to check on it.
await_release() {
  bell=$dir/held.$$
  [ -p "$bell" ] || mkfifo -m 600 "$bell"
  while [ -e "$dir/hold" ]; do
    # Without a FIFO, as on a full disk, it still waits.
    [ -p "$bell" ] || { sleep 1; continue; }
    sleep 15 >"$bell" 2>/dev/null </dev/null &
    sleeper=$!
    { [ ! -e "$dir/hold" ] || read -r _; } <"$bell"
    kill "$sleeper" 2>/dev/null
    revive
  done
  rm -f "$bell"
}

# The daemon leaves its reply before it removes the payload. With the daemon stopped, the user gets the usual dialog.
await_reply() {
  pause=0.005 tries=0
  while [ -e "$dir/job" ] && [ -e "$dir/$payload" ] && [ -e "$data/daemon.pid" ]; do
    sleep "$pause"
    [ $((tries += 1)) -lt 20 ] || pause=0.2
    [ $((tries % 50)) -ne 0 ] || revive
  done
  [ ! -e "$dir/reply.$payload" ] || { cat "$dir/reply.$payload" && rm -f "$dir/reply.$payload"; }
}

unset agent
reply= taken=
claim
# On a full disk an agent goes on unheard, unless it is guarded.
until { { [ -e "$dir/$payload" ] || true >"$dir/$payload"; } && announce "$1" "$payload" "${taken:--}"; } || [ ! -e "$dir/guard" ]; do
  sleep 1
done
revive

case $options in
  *' ask '*) await_reply ;;
  *' gate '*)
    await_count
    if [ -e "$dir/hold" ]; then
      await_release
      ! claim || announce released - "$taken"
    fi
    require_folder
    ;;
esac
[ -z "$reply" ] || printf '{"hookSpecificOutput":{"hookEventName":"%s","additionalContext":"%s"}}\n' "$1" "$reply"
exit 0
