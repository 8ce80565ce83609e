import { expect, test } from 'vitest';
import { withoutSandboxWrappers } from './sandbox-wrappers.ts';

/** As `ps` showed them, cut short. Each is the child of the one before it. */
const CHAINS: Record<string, [group: number, command: string][]> = {
  claude: [
    [1, '/bin/sh -c { unset -f command'],
    [1, '/usr/bin/bwrap --new-session'],
    [2, '/usr/bin/bwrap --new-session'],
    [2, '/usr/bin/socat TCP6-LISTEN:3128,ipv6only=0,fork UNIX-CONNECT:/tmp/claude-http.sock'],
    [2, '/proc/self/fd/3 /bin/bash -c exec'],
    [2, 'sleep 300'],
  ],
  codex: [
    [1, '/home/me/.codex/tmp/codex-linux-sandbox --sandbox-policy-cwd'],
    [2, 'bwrap --as-pid-1'],
    [3, 'codex-linux-sandbox --sandbox-policy-cwd'],
    [3, 'sleep 300'],
  ],
  'no sandbox': [[1, 'sleep 300']],
};

test.for(Object.entries(CHAINS))('leaves only the command under %s', ([, chain]) => {
  const processes = chain.map(([group, command], pid) => ({ pid, parent: pid - 1, group, command }));
  expect(withoutSandboxWrappers(processes, (pid) => chain[pid]?.[1] ?? '').map(({ command }) => command)).toEqual([
    'sleep 300',
  ]);
});
