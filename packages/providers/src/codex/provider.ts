import { existsSync, realpathSync } from 'node:fs';
import { removeOverlay, requireOnlyLinks } from '../overlay.ts';
import type { Cli, LiveLaunch, Provider } from '../provider.ts';
import { runCodex } from './command.ts';
import { explain } from './dialogs.ts';
import { headless } from './headless.ts';
import { conversations, utterances } from './history.ts';
import { reply } from './hooks.ts';
import { launch } from './launch.ts';
import { parseArgs } from './parse-args.ts';
import { prepare } from './prepare.ts';
import { probe } from './probe.ts';
import { CONVERSATION_DIRS, codexProfile, sharedEntries } from './profile.ts';
import { createTranslator } from './translator.ts';

/** A running Codex looks at its queue every ten seconds. */
const WAKE_MS = 15_000;

async function wake({ cli, cwd, conversation }: LiveLaunch, text: string): Promise<void> {
  if (!conversation) throw new Error('Cannot queue a message for Codex before its conversation has begun');
  const { failed } = await runCodex(cli, ['queue', `--thread=${conversation}`, `--message=${text}`], cwd);
  if (failed) throw new Error('codex queue failed');
}

async function removeHome(cli: Cli): Promise<void> {
  const { home } = cli;
  if (!existsSync(home.dir) || realpathSync(home.dir) === realpathSync(home.shared)) return;
  const { dirs, files } = sharedEntries(home);
  requireOnlyLinks(home, [...dirs, ...files]);
  // A login in the keyring would outlive the folder. One in a file goes with it, even where Codex cannot run.
  await runCodex(cli, ['logout']);
  removeOverlay(home, CONVERSATION_DIRS);
}

export const codex: Provider = {
  ...codexProfile,
  loginArgs: ({ browser }) => (browser ? ['login'] : ['login', '--device-auth']),
  probe,
  removeHome,
  headless,
  long: {
    traits: { wakeMs: WAKE_MS, windsDown: false },
    parseArgs,
    prepare,
    launch,
    translator: createTranslator,
    reply,
    wake,
    // Codex keeps no file of its state, and its rollout records every end of a turn.
    peek: () => null,
    explain,
    utterances,
    conversations,
  },
};
