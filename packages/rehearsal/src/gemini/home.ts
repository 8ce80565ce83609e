import { createCipheriv, randomBytes, scryptSync } from 'node:crypto';
import { existsSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { write, writeJson } from '../files.ts';
import type { Setting } from '../vendor.ts';

export const KEY_PREFIX = 'made-up-key-';

const SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
};

/** The file in which the CLI saves a key typed into its sign-in dialog, where it may not use the keychain. */
function secretStore(key: string): string {
  const entry = { serverName: 'default-api-key', token: { accessToken: key, tokenType: 'ApiKey' }, updatedAt: 0 };
  const secrets = JSON.stringify({ 'gemini-cli-api-key': { [entry.serverName]: JSON.stringify(entry) } });
  const secret = scryptSync('gemini-cli-oauth', `${hostname()}-${userInfo().username}-gemini-cli`, 32);
  const iv = randomBytes(12);
  const cipher = createCipheriv('aes-256-gcm', secret, iv);
  const sealed = Buffer.concat([cipher.update(secrets), cipher.final()]);
  return [iv, cipher.getAuthTag(), sealed].map((part) => part.toString('hex')).join(':');
}

export function signIn(home: string, name: string): void {
  const security = { auth: { selectedType: 'gemini-api-key' } };
  writeJson(join(home, '.gemini/settings.json'), { ...SETTINGS, security });
  write(join(home, '.gemini/gemini-credentials.json'), secretStore(KEY_PREFIX + name), 0o600);
}

export function writeSettings(userHome: string, { trusted }: Setting): void {
  const settings = join(userHome, '.gemini/settings.json');
  if (!existsSync(settings)) writeJson(settings, SETTINGS);
  const folders = Object.fromEntries(trusted.map((folder) => [folder, 'TRUST_FOLDER']));
  writeJson(join(userHome, '.gemini/trustedFolders.json'), folders);
}
