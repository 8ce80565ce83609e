import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify, type TomlTable } from 'smol-toml';
import { attempt, write, writeJson } from '../files.ts';
import { epoch } from '../ledger.ts';
import type { Setting } from '../vendor.ts';

export const REFRESH_PREFIX = 'refresh-';
/** Stands where a real token has its signature. */
const SIGNATURE = 'unsigned';
/** Longer than any run, so that only a 401 makes the CLI refresh. */
const TOKEN_LIFE_SECONDS = 365 * 24 * 3600;

export const idsOf = (name: string) => ({ account_id: `acct-${name}`, user_id: `user-${name}` });

export function tokensFor(name: string) {
  const part = (value: unknown) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const { account_id, user_id } = idsOf(name);
  const claims = {
    sub: name,
    email: `${name}@example.com`,
    exp: epoch() + TOKEN_LIFE_SECONDS,
    'https://api.openai.com/auth': {
      chatgpt_plan_type: 'plus',
      chatgpt_account_id: account_id,
      chatgpt_user_id: user_id,
    },
  };
  const jwt = `${part({ alg: 'none', typ: 'JWT' })}.${part(claims)}.${SIGNATURE}`;
  return { id_token: jwt, access_token: jwt, refresh_token: REFRESH_PREFIX + name };
}

/** The account of a token from `tokensFor`, or null for any other. */
export function nameIn(token: string): string | null {
  const [, claims = '', signature] = token.split('.');
  if (signature !== SIGNATURE) return null;
  return attempt(() => String(JSON.parse(Buffer.from(claims, 'base64url').toString()).sub), null);
}

export function signIn(home: string, name: string): void {
  writeJson(join(home, 'auth.json'), {
    auth_mode: 'chatgpt',
    OPENAI_API_KEY: null,
    tokens: { ...tokensFor(name), account_id: idsOf(name).account_id },
    last_refresh: new Date().toISOString(),
  });
}

/** Keeps what the CLI or a test has added to the file. */
export function writeSettings(userHome: string, { url, trusted }: Setting): void {
  const path = join(userHome, '.codex/config.toml');
  const config: TomlTable = existsSync(path)
    ? parse(readFileSync(path, 'utf8'))
    : {
        chatgpt_base_url: `${url}/backend-api`,
        openai_base_url: `${url}/v1`,
        cli_auth_credentials_store: 'file',
        check_for_update_on_startup: false,
        analytics: { enabled: false },
        // Compressed bodies would be zstd, which Node 20 cannot read.
        features: { enable_request_compression: false, apps: false, plugins: false },
      };
  const projects = Object.fromEntries(trusted.map((folder) => [folder, { trust_level: 'trusted' }]));
  write(path, `${stringify({ ...config, projects: { ...(config.projects as TomlTable), ...projects } })}\n`);
}
