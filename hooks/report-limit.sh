#!/bin/sh
# Usage: report-limit.sh refused|prompt|request     The hook of an interactive launch, which no daemon need watch.
# $AIQ_SCRATCH.limit holds the payload of a refusal until the next prompt. $AIQ_SCRATCH.notice says how to go on.
input=$(cat)
[ -n "$AIQ_SCRATCH" ] || exit 0

case $1:$input in
  refused:*'"error":"rate_limit"'*) { printf '%s\n' "$input" >"$AIQ_SCRATCH.limit"; } 2>/dev/null ;;
  prompt:*) [ ! -e "$AIQ_SCRATCH.limit" ] || rm -f "$AIQ_SCRATCH.limit" ;;
  # Codex shows the words of a hook at this event only if the hook fails.
  request:*'"status":"failed"'*'hit your usage limit'*) cat "$AIQ_SCRATCH.notice" >&2 && exit 1 ;;
esac
exit 0
