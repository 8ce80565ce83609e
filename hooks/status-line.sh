#!/bin/sh
# Usage: status-line.sh [COMMAND]     Reports a status line's payload, then runs the user's own COMMAND on it.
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
printf '%s\n' "$input" | sh -c "$1"
