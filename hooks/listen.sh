#!/bin/sh
# Usage: listen.sh     A background hook that wakes an idle Claude Code: it exits 2 with the daemon's message on stderr.
# The daemon leaves the message in wake.txt, then writes a line to the FIFO named bell.
. "${0%/*}/common.sh"
cat >/dev/null
[ -e "$dir/events" ] || exit 0

# The rename gives a message to one listener. One that outlived its CLI has nobody to wake.
deliver() {
  kill -0 "$PPID" 2>/dev/null && mv "$dir/wake.txt" "$dir/wake.$$" 2>/dev/null || return 0
  cat "$dir/wake.$$" >&2
  rm -f "$dir/wake.$$"
  exit 2
}

# Each listener puts a FIFO of its own in place and writes to the previous one, whose listener finds no message and exits.
# A FIFO opened for both reading and writing never blocks the open and never reads an end of file.
mkfifo -m 600 "$dir/bell.$$" || exit 0
exec 3<>"$dir/bell.$$" 4>/dev/null
[ ! -p "$dir/bell" ] || exec 4<>"$dir/bell"
mv -f "$dir/bell.$$" "$dir/bell"
echo >&4
exec 4>&-

[ ! -e "$dir/wake.txt" ] || deliver
read -r _ <&3
deliver
exit 0
