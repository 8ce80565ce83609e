import type { Provider } from '../provider.ts';
import { headless } from './headless.ts';
import { removeHome } from './home.ts';
import { probe } from './probe.ts';
import { geminiProfile } from './profile.ts';

export const gemini: Provider = {
  ...geminiProfile,
  // There is no command for it. The CLI opens its sign-in dialog by itself, or on `/auth`.
  loginArgs: () => [],
  probe,
  removeHome: async ({ home }) => removeHome(home),
  headless,
};
