#!/bin/sh
# Usage: wait.sh REASON     Fills a pane that has no agent. With no hook to do it, this is what restarts a dead daemon.
. "${0%/*}/common.sh"
trap '' INT QUIT TSTP
stty -echo
printf '\n\n  aiq: %s\n' "$1"
while sleep 20; do revive; done
