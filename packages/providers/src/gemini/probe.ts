/** The CLI reports neither login nor quota without a model request, so this goes by the home's files. */
import { existsSync } from 'node:fs';
import { messageOf } from '@aiq/core/errors';
import type { Cli } from '../cli.ts';
import { readSettings, textAt } from '../loose-json.ts';
import type { Probe } from '../provider.ts';
import { API_KEY, GOOGLE, hasEnvFile, hasSecretStore, isOrdinary, methodOf } from './login.ts';
import { statePath } from './settings.ts';

const SIGNED_OUT: Probe = { login: 'signed-out', problem: 'not signed in' };

/** A key is the account's login and not a detour around one, so it is `ok`. Approval guards what it costs. */
const signedIn = (plan: string): Probe => ({ login: 'ok', plan });

function googleLogin({ home }: Cli): Probe {
  const email = textAt(readSettings(statePath(home.dir, 'google_accounts.json')), 'active');
  // The address also vouches for a token in the keychain or the encrypted file.
  if (!email && !existsSync(statePath(home.dir, 'oauth_creds.json'))) return SIGNED_OUT;
  return { ...signedIn('Code Assist'), ...(email && { email, identity: email }) };
}

function readLogin(cli: Cli): Probe {
  const { home, env } = cli;
  readSettings(statePath(home.dir, 'settings.json'));
  const method = methodOf(home, env);
  if (method === GOOGLE) return googleLogin(cli);
  if (method === API_KEY) {
    if (env.GEMINI_API_KEY || hasSecretStore(home) || hasEnvFile(home)) return signedIn('API key');
    // Another shell may have the variable, and the ordinary home may have its key in the keychain.
    return { login: 'unknown', problem: 'it uses an API key, and GEMINI_API_KEY is not set here' };
  }
  if (method) return signedIn('Google Cloud');
  // A poll by the daemon lacks the variables of the shell that adopted the login.
  if (isOrdinary(home)) return { login: 'unknown', problem: 'no sign-in method is chosen' };
  return SIGNED_OUT;
}

export async function probe(cli: Cli): Promise<Probe> {
  try {
    return { ...readLogin(cli), untold: true };
  } catch (error) {
    return { login: 'unknown', problem: messageOf(error), untold: true };
  }
}
