#!/bin/sh
# Installs this checkout as `aiq`, or updates it. Running agents are not disturbed.
# Usage: ./install-or-update.sh [--no-shims]     AIQ_PREFIX names npm's prefix for it, by default ~/.local
set -eu
cd "$(dirname "$0")"
case ${1-} in
  '' | --no-shims) ;;
  *) echo "Usage: $0 [--no-shims]" >&2 && exit 2 ;;
esac
prefix=${AIQ_PREFIX:-$HOME/.local}
aiq=$prefix/bin/aiq
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

node scripts/setup.mjs
echo "Installing into $prefix. On Node 20 this compiles SQLite, which takes a minute or two."
npm pack --silent --pack-destination "$scratch" >/dev/null
mkdir -p "$prefix/lib"
npm install --global --prefix "$prefix" --loglevel error "$scratch"/aiq-*.tgz >/dev/null
echo "Installed aiq $("$aiq" --version)."

"$aiq" daemon restart
case :$PATH: in
  *:"$prefix/bin":*) ;;
  *) printf 'To have aiq on PATH, add this to your shell'\''s start-up file:\n  export PATH="%s/bin:$PATH"\n' "$prefix" ;;
esac
[ -n "${1-}" ] || "$aiq" shim install
