import type { Env, Provider } from '../provider.ts';
import { probe, removeHome } from './account.ts';
import { parseArgs } from './args.ts';
import { conversations } from './conversations.ts';
import { headless } from './headless.ts';
import { reply } from './hooks.ts';
import { launch } from './launch.ts';
import { peek } from './peek.ts';
import { prepare } from './prepare.ts';
import { claudeProfile } from './profile.ts';
import { explain } from './screen.ts';
import { utterances } from './transcript.ts';
import { translator } from './translator.ts';
import { wake } from './wake.ts';

export const claude: Provider = {
  ...claudeProfile,
  // With no browser the CLI prints a link and takes a pasted code by itself.
  loginArgs: () => ['auth', 'login', '--claudeai'],
  probe,
  removeHome,
  headless,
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
    reply,
    wake: ({ dir }, text) => wake(dir, text),
    peek,
    explain,
    utterances,
    conversations: async (home, cwd) => conversations(home, cwd),
  },
};
