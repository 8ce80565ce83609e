import type { Env } from '@aiq/os/env';
import type { Provider } from '../provider.ts';
import { probe, removeHome } from './account/probe.ts';
import { claudeProfile } from './account/profile.ts';
import { conversations } from './conversations.ts';
import { parseArgs } from './long/args.ts';
import { launch } from './long/launch.ts';
import { openedBy, peek } from './long/peek.ts';
import { prepare } from './long/prepare.ts';
import { explain } from './long/screen.ts';
import { translator } from './long/translator.ts';
import { wake } from './long/wake.ts';
import { prohibitions } from './prohibitions.ts';
import { headless } from './run/headless.ts';
import { confine, files } from './sandbox/settings.ts';
import { utterances } from './transcript.ts';

export const claude: Provider = {
  ...claudeProfile,
  // With no browser the CLI prints a link and takes a pasted code by itself.
  loginArgs: () => ['auth', 'login', '--claudeai'],
  probe,
  removeHome,
  headless,
  files,
  confine,
  prohibitions,
  long: {
    traits: {
      // A wake takes about 100 ms. This leaves room for the user's own prompt hooks and a loaded machine.
      wakeMs: 5000,
      windsDown: true,
    },
    parseArgs: (args, cwd) => parseArgs(args, cwd, claudeProfile.ordinaryHome(process.env as Env)),
    prepare,
    launch,
    translator,
    wake: ({ dir }, text) => wake(dir, text),
    peek,
    openedBy,
    explain,
    utterances,
    conversations: async (home, cwd) => conversations(home, cwd),
  },
};
