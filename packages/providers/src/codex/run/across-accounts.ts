/** Makes a launch of Codex on any account behave as it does on the user's own, and go on from a limit. */

import type { Everyday } from '../../everyday.ts';

/** Every shim loads this file, and only a launch on this provider needs that one. */
const adapt = () => import('./adapt.ts');

export const acrossAccounts = ({ reports, ...everyday }: Everyday): Everyday => ({
  ...everyday,
  continueArgs: ['resume', '--last'],
  watch: async (cli, command, place) => everyday.watch(cli, await (await adapt()).worker(cli, command, place), place),
  reports: reports && {
    ...reports,
    command: async (cli, command, place) =>
      (await adapt()).interactive(cli, (await reports.command?.(cli, command, place)) ?? command, place),
  },
});
