import type { Provider } from '../provider.ts';
import { headless } from './headless.ts';
import { removeHome } from './home.ts';
import { probe } from './probe.ts';
import { geminiProfile } from './profile.ts';
import { statePath } from './settings.ts';

export const gemini: Provider = {
  ...geminiProfile,
  // There is no command for it. The CLI opens its sign-in dialog by itself, or on `/auth`.
  loginArgs: () => [],
  probe,
  files: { secrets: ({ dir }) => [statePath(dir)], settings: () => [], inProject: { folders: [], files: [] } },
  removeHome: async ({ home }) => removeHome(home),
  headless,
};
