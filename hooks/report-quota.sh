#!/bin/sh
# Usage: report-quota.sh FILE [COMMAND]     The status line of an interactive Claude Code, which no daemon need watch.
# It keeps the latest payload in FILE, then runs the user's own COMMAND on it.
input=$(cat)

# An idle CLI repeats old figures. FILE changes only after a response, so its time is that of the figures.
spent=${input#*\"total_api_duration_ms\":}
limits=${input#*\"rate_limits\":}
key="${spent%%,*} ${limits%%\}\}*}"
{ read -r last <"$1"; } 2>/dev/null
[ "$limits" = "$input" ] || [ "$key" = "$last" ] || { printf '%s\n%s\n' "$key" "$input" >"$1"; } 2>/dev/null

# At a limit, the user is told how to go on. report-limit.sh notes a refusal, but may come after this.
case $input in
  *'"rate_limits":'*'"used_percentage":100'*) cat "${1%.*}.notice" 2>/dev/null ;;
  *) [ ! -e "${1%.*}.limit" ] || cat "${1%.*}.notice" 2>/dev/null ;;
esac

[ $# -lt 2 ] || printf '%s\n' "$input" | sh -c "$2"
