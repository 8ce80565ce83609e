/** Tells a command from the programs that a sandbox starts around it, in process groups of their own. */

type Member = { pid: number; parent: number; group: number };

const WRAPPER =
  /^(\S*\/)?(bwrap|codex-linux-sandbox|apply-seccomp|socat TCP6?-LISTEN:(3128|1080),\S*) |^\/proc\/self\/fd\/\d+ /;

export function withoutSandboxWrappers<P extends Member>(processes: P[], commandOf: (pid: number) => string): P[] {
  const wrappers = processes.filter(({ pid }) => WRAPPER.test(commandOf(pid)));
  const outer = wrappers.filter(({ pid, group }) =>
    processes.some((child) => child.parent === pid && child.group !== group),
  );
  return processes.filter((p) => !wrappers.includes(p) && !outer.some(({ group }) => group === p.group));
}
