/** Who pays for a run. aiq looks at which files and variables exist, and never into a key or a token. */

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Env } from '@aiq/os/env';
import { envWhere } from '@aiq/os/env';
import type { Cli, Home } from '../cli.ts';
import { settingOf, statePath } from './settings.ts';

export const GOOGLE = 'oauth-personal';
export const API_KEY = 'gemini-api-key';
const VERTEX = 'vertex-ai';
const UNCHOSEN = 'none';

const METHOD_SETTING = 'security.auth.selectedType';

/** Each variable that picks who pays, with the sign-in methods under which the user's own value reaches the CLI. */
const BILLING: Record<string, string[] | 'any'> = {
  GEMINI_API_KEY: [API_KEY],
  // A key typed in during the first sign-in is meant for the user's own endpoint.
  GOOGLE_GEMINI_BASE_URL: [API_KEY, UNCHOSEN],
  GEMINI_CLI_CUSTOM_HEADERS: [API_KEY, VERTEX],
  GOOGLE_API_KEY: [VERTEX],
  GOOGLE_APPLICATION_CREDENTIALS: [VERTEX],
  GOOGLE_VERTEX_BASE_URL: [VERTEX],
  GOOGLE_GENAI_USE_VERTEXAI: [VERTEX],
  GOOGLE_GENAI_USE_GCA: [GOOGLE],
  GOOGLE_CLOUD_PROJECT: 'any',
  GOOGLE_CLOUD_PROJECT_ID: 'any',
  GOOGLE_CLOUD_QUOTA_PROJECT: 'any',
  GOOGLE_CLOUD_ACCESS_TOKEN: [],
  CODE_ASSIST_ENDPOINT: [],
  GEMINI_CLI_AUTH_OVERRIDE: [],
  GEMINI_CLI_USE_COMPUTE_ADC: [],
};

/** The CLI fills only unset variables from a `.env` file, so an empty value keeps a repository from setting these. */
const SEALED = [...Object.keys(BILLING), 'GEMINI_CLI_HOME', 'GEMINI_SANDBOX'];

export const isOrdinary = (home: Home): boolean => home.dir === home.shared;

const envFilesIn = (dir: string): string[] => [statePath(dir, '.env'), join(dir, '.env')].filter(existsSync);

export const hasEnvFile = (home: Home): boolean => envFilesIn(home.dir).length > 0;

/** Whether the CLI has saved a key or a token in its encrypted file. */
export const hasSecretStore = (home: Home): boolean => existsSync(statePath(home.dir, 'gemini-credentials.json'));

/** How the home signs in. Only the ordinary one goes by the environment, so a new home never takes over a stray key. */
export function methodOf(home: Home, env: Env): string | undefined {
  const selected = settingOf(home.dir, METHOD_SETTING);
  if (typeof selected === 'string' && selected) return selected;
  if (!isOrdinary(home)) return undefined;
  if (env.GOOGLE_GENAI_USE_GCA === 'true') return GOOGLE;
  if (env.GOOGLE_GENAI_USE_VERTEXAI === 'true') return VERTEX;
  return env.GEMINI_API_KEY ? API_KEY : undefined;
}

/** `env` with every billing variable that is not the home's own left empty. */
export function seal(home: Home, env: Env): Env {
  const method = methodOf(home, env) ?? UNCHOSEN;
  const sealed = { ...env };
  for (const name of SEALED) {
    const methods = BILLING[name] ?? 'any';
    sealed[name] = methods === 'any' || methods.includes(method) ? (env[name] ?? '') : '';
  }
  // The CLI prefers the variable, which would put every account on one key.
  if (!isOrdinary(home) && (hasSecretStore(home) || hasEnvFile(home))) sealed.GEMINI_API_KEY = '';
  return sealed;
}

export const unseal = (env: Env): Env => envWhere(env, (name, value) => value !== '' || !SEALED.includes(name));

/** A `.env` file at or above `cwd` that the CLI could load in place of the home's own. */
function foreignEnvFile(home: Home, cwd: string): string | undefined {
  const skipsPlain = [home.dir, cwd].map((dir) => settingOf(dir, 'advanced.ignoreLocalEnv'));
  const skipped = skipsPlain[0] === true && (skipsPlain[1] === undefined || skipsPlain[1] === true);
  for (let dir = cwd; ; dir = dirname(dir)) {
    const found = envFilesIn(dir).find((file) => !(skipped && file === join(dir, '.env')));
    if (found && dir !== home.dir) return found;
    if (dir === dirname(dir)) return undefined;
  }
}

/** The environment of a launch in `cwd`: unsealed where the only `.env` file that the CLI can load is the home's. */
export const environmentIn = ({ home, env }: Cli, cwd: string): Env =>
  hasEnvFile(home) && !foreignEnvFile(home, cwd) ? unseal(env) : env;

/** A workspace's settings outrank the home's. */
export function billingFault({ home, env }: Cli, cwd: string): string | undefined {
  const chosen = settingOf(cwd, METHOD_SETTING);
  if (chosen === undefined || cwd === home.shared || chosen === methodOf(home, env)) return undefined;
  return `${statePath(cwd, 'settings.json')} sets ${METHOD_SETTING} to another sign-in method than the account's`;
}
