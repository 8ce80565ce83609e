#!/bin/sh
# Usage: prompt.sh     Gives the model the launch's first prompt, which is kept out of the CLI's arguments.
. "${0%/*}/common.sh"
# Only the prompt that names the file gets it, and not one that the user types after a failed start.
grep -q '\[aiq prompt\]' && cat "$dir/prompt.json" 2>/dev/null
exit 0
