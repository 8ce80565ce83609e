#!/bin/sh
# Installs this checkout as `aiq`, with its service and its shims, or updates it. Running agents are not disturbed.
set -eu
usage="Usage: $0 [--no-service] [--no-shims]     AIQ_PREFIX names npm's prefix for it, by default ~/.local"
service=yes shims=yes
for flag do
  case $flag in
    --no-service) service= ;;
    --no-shims) shims= ;;
    -h | --help) echo "$usage" && exit ;;
    *) echo "$usage" >&2 && exit 2 ;;
  esac
done
command -v node >/dev/null && command -v npm >/dev/null || { echo 'aiq needs Node and npm on PATH.' >&2 && exit 1; }
prefix=${AIQ_PREFIX:-$HOME/.local}
case $prefix in /*) ;; *) prefix=$PWD/$prefix ;; esac
aiq=$prefix/bin/aiq

node "$(dirname "$0")/scripts/install.mjs" "$prefix"
echo "Installed aiq $("$aiq" --version) in $prefix."

# aiq works without a service, as it must in a container.
if [ -z "$service" ] || ! "$aiq" daemon install; then "$aiq" daemon restart; fi
case :$PATH: in
  *:"$prefix/bin":*) ;;
  *) printf 'To have aiq on PATH, add this to your shell'\''s start-up file:\n  export PATH="%s/bin:$PATH"\n' "$prefix" ;;
esac
[ -z "$shims" ] || "$aiq" shim install
