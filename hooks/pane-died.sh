#!/bin/sh
# Usage: pane-died.sh LAUNCH     tmux's hook for the death of a pane's process.
AIQ_LAUNCH=$1
. "${0%/*}/common.sh"
[ ! -e "$dir/events" ] || announce pane-died - -
revive
exit 0
