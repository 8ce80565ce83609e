import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import * as v from 'valibot';
import type { Cli } from '../cli.ts';
import { removeOverlay, requireOnlyLinks } from '../overlay.ts';
import type { LiveLaunch, Provider } from '../provider.ts';
import { probe } from './account/probe.ts';
import { CONVERSATION_DIRS, codexProfile, sharedEntries } from './account/profile.ts';
import { withAppServer } from './app-server.ts';
import { runCodex } from './command.ts';
import { explain } from './long/dialogs.ts';
import { conversations, openedBy, utterances } from './long/history.ts';
import { launch } from './long/launch.ts';
import { parseArgs } from './long/parse-args.ts';
import { prepare } from './long/prepare.ts';
import { createTranslator } from './long/translator.ts';
import { withHookTrust } from './run/adapt.ts';
import { headless } from './run/headless.ts';

/** A running Codex looks at its queue every ten seconds. */
const WAKE_MS = 15_000;

/** `codex queue` does the same, with the text in its arguments. */
async function wake({ cli, conversation: threadId }: LiveLaunch, text: string): Promise<void> {
  if (!threadId) throw new Error('Cannot queue a message for Codex before its conversation has begun');
  const message = { threadId, clientUserMessageId: randomUUID(), input: [{ type: 'text', text }] };
  await withAppServer(cli, { experimental: true }, (call) => call('thread/queue/add', message, v.unknown()));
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
  headless: {
    async prepare(request) {
      const run = await headless.prepare(request);
      const [file = '', ...args] = run.argv;
      return { ...run, argv: [file, ...(await withHookTrust(request.cli, args))] };
    },
  },
  long: {
    traits: { wakeMs: WAKE_MS, windsDown: false },
    parseArgs,
    prepare,
    launch,
    translator: createTranslator,
    wake,
    // Codex keeps no file of its state, and its rollout records every end of a turn.
    peek: () => null,
    explain,
    utterances,
    conversations,
    openedBy,
  },
};
