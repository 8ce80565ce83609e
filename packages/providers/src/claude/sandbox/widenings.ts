/**
 * What the user's and the repository's settings would add to a sandbox. The CLI joins the lists of all its settings, so
 * aiq cannot take an entry away. It can deny the same thing, unless that would take something that the policy allows.
 */

import { dirname, resolve } from 'node:path';
import { UserError } from '@aiq/core/errors';
import { coversHost, hides, isWithin, type Sandbox, writableRoots } from '@aiq/core/sandbox';
import { type Env, expandHome } from '@aiq/os/env';
import { realPath } from '@aiq/os/files';
import { dig } from '../../loose-json.ts';
import type { Layer } from '../settings.ts';

/** Keys under `sandbox` that only forbid, or that are looked at entry by entry. */
const HARMLESS =
  /^(ignoreViolations|credentials)\b|^(autoAllowBashIfSandboxed|failIfUnavailable|filesystem\.(deny|allow)(Read|Write)|network\.((denied|allowed)Domains|strictAllowlist|allowLocalBinding))$/;

/** Switches that aiq sets for the launch, which wins over all but an administrator. */
export const SWITCHES = {
  enabled: true,
  allowUnsandboxedCommands: false,
  enableWeakerNestedSandbox: false,
  enableWeakerNetworkIsolation: false,
  allowAppleEvents: false,
  filesystem: { disabled: false },
  network: { allowAllUnixSockets: false },
};

/** The keys that are set, with dots. */
function leaves(value: unknown, path: string[] = []): [key: string, value: unknown][] {
  if (Array.isArray(value) && value.length === 0) return [];
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return [[path.join('.'), value]];
  return Object.entries(value).flatMap(([key, item]) => leaves(item, [...path, key]));
}

const stringsAt = (root: unknown, path: string): string[] =>
  [dig(root, path)].flat().filter((item) => typeof item === 'string');

/** The folder above a pattern's first wildcard. */
const fixedPart = (pattern: string): string => pattern.replace(/[^/]*[*?[].*$/, '') || '.';

function refuse(source: string, what: string, key?: string): never {
  const other = key ? `, or add it to sandbox.${key} in aiq's config` : '';
  throw new UserError(`${what} in ${source} would open the sandbox, and aiq cannot override it. Remove it${other}.`);
}

function requireKnownKeys({ scope, source, settings }: Layer): void {
  const switches = new Map(leaves(SWITCHES));
  for (const [key, value] of leaves(settings.sandbox ?? {})) {
    const isSet = switches.has(key) && (scope !== 'managed' || switches.get(key) === value);
    if (!isSet && !HARMLESS.test(key)) refuse(source, `sandbox.${key}`);
  }
}

/** The paths and hosts to deny. Throws a `UserError` that names the setting where that is not enough. */
export function counterWidenings(layers: Layer[], addedDirs: string[], sandbox: Sandbox, cwd: string, env: Env) {
  const paths: string[] = [];
  const hosts: string[] = [];
  const roots = writableRoots(sandbox);
  const place = (path: string, base: string) =>
    realPath(/^~(\/|$)/.test(path) ? expandHome(fixedPart(path), env) : resolve(base, fixedPart(path)));

  function counterWrite(source: string, entry: string, path: string): void {
    if (roots.some((root) => isWithin(path, root))) return;
    if (roots.some((root) => isWithin(root, path))) refuse(source, `"${entry}"`, 'allow_write');
    paths.push(path);
  }

  for (const dir of addedDirs) counterWrite('the arguments', `--add-dir ${dir}`, place(dir, cwd));
  for (const layer of layers) {
    const { scope, source, settings } = layer;
    requireKnownKeys(layer);
    const base = scope === 'user' || scope === 'managed' ? dirname(source) : cwd;
    const rules = (pattern: RegExp) =>
      (settings.permissions?.allow ?? []).flatMap((rule) => pattern.exec(rule)?.[1] ?? []);
    for (const entry of rules(/^(?:Edit|Write)\((.+)\)$/)) {
      // In a rule, one slash starts at the settings' own folder.
      const path = /^\/(?!\/)/.test(entry) ? place(`.${entry}`, base) : place(entry, cwd);
      counterWrite(source, entry, path);
    }
    for (const entry of stringsAt(settings, 'permissions.additionalDirectories'))
      counterWrite(source, entry, place(entry, cwd));
    for (const entry of stringsAt(settings, 'sandbox.filesystem.allowWrite'))
      counterWrite(source, entry, place(entry, base));
    for (const entry of stringsAt(settings, 'sandbox.filesystem.allowRead')) {
      const path = place(entry, base);
      if (sandbox.hidden.some((secret) => hides(secret, path, sandbox.workspace)))
        refuse(source, `allowRead "${entry}"`);
    }
    for (const entry of [
      ...rules(/^WebFetch\(domain:(.+)\)$/),
      ...stringsAt(settings, 'sandbox.network.allowedDomains'),
    ]) {
      const host = entry.toLowerCase().replace(/:\d+$/, '');
      if (sandbox.hosts.some((allowed) => coversHost(allowed, host))) continue;
      if (sandbox.hosts.some((allowed) => coversHost(host, allowed))) refuse(source, `"${entry}"`, 'allow_hosts');
      hosts.push(entry);
    }
  }
  return { paths, hosts };
}
