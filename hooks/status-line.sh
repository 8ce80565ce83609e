#!/bin/sh
# Usage: status-line.sh [COMMAND [SECONDS]]     Reports a status line's payload, and shows the user's own status line.
# The CLI runs this every second, and ends a run that takes longer. So COMMAND runs in the background, and only as often
# as it would without aiq: when the payload has changed, and every SECONDS. Each run of this shows its latest output.
. "${0%/*}/common.sh"

# An idle CLI repeats old figures, so the daemon asks for quiet.
report() {
  if [ -e "$dir/events" ] && [ ! -e "$dir/quiet" ]; then
    spool
    announce status "$payload" -
  else
    cat >/dev/null
  fi
  revive
}

[ $# -gt 0 ] || { report; exit 0; }
input=$(cat)
printf '%s\n' "$input" | report
[ -d "$dir" ] || { printf '%s\n' "$input" | sh -c "$1"; exit; }

# The session's age is the one figure that changes by itself.
after=${input#*\"total_duration_ms\":}
key=${input%%\"total_duration_ms\":*}${after#*[,\}]}
now=$(date +%s) began=0 runner= last=
{ read -r began runner && IFS= read -r last; } 2>/dev/null <"$dir/line.run"

is_due() {
  # A run that takes a minute is stuck, and holds up no other.
  [ -z "$runner" ] || [ $((now - began)) -ge 60 ] || [ ! -e "$dir/line.$runner" ] || return 1
  [ "$key" != "$last" ] || { [ -n "$1" ] && [ $((now - began)) -ge "$1" ]; }
}

if is_due "$2"; then
  printf '%s %s\n%s\n' "$now" $$ "$key" >"$dir/line.run"
  : >"$dir/line.$$"
  # The CLI shows nothing of a command that fails.
  ({ printf '%s\n' "$input" | sh -c "$1" >"$dir/line.$$" || : >"$dir/line.$$"; } && mv -f "$dir/line.$$" "$dir/line") </dev/null >/dev/null 2>&1 &
fi
cat "$dir/line" 2>/dev/null
exit 0
