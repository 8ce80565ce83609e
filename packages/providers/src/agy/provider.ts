import type { Provider } from '../provider.ts';
import { headless } from './headless.ts';
import { probe } from './probe.ts';
import { agyProfile } from './profile.ts';

export const agy: Provider = {
  ...agyProfile,
  // The CLI asks for a sign-in when it starts without one.
  loginArgs: () => [],
  probe,
  files: { secrets: ({ dir }) => [dir], settings: () => [], inProject: { folders: [], files: [] } },
  // Its one home is the user's own, which aiq never made.
  removeHome: async () => {},
  headless,
};
