# Shared by the scripts in this folder, which aiq copies to <data>/hooks. Built-ins only on the usual path.
data=${0%/hooks/*}
dir=$data/launches/$AIQ_LAUNCH

# Saves stdin under a name that no unread payload has, and leaves that name in $payload.
spool() {
  payload=p.$$
  while [ -e "$dir/$payload" ]; do payload=$payload.0; done
  cat >"$dir/$payload"
}

# Tells the daemon of an event: its name, its payload and the message that it claimed, or "-" for none.
announce() {
  printf '%s %s %s\n' "$1" "$2" "$3" >>"$dir/events"
}

# A daemon that the user stopped has removed its pid file, and stays stopped.
revive() {
  { read -r pid <"$data/daemon.pid"; } 2>/dev/null || return 0
  kill -0 "$pid" 2>/dev/null && return 0
  "$data/bin/aiq" daemon start --revive </dev/null >/dev/null 2>&1 &
}
