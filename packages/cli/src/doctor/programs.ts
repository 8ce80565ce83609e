/** Checks the programs that aiq runs. */
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { NO_TMUX } from '@aiq/api/tmux-names';
import { messageOf } from '@aiq/core/errors';
import type { Env } from '@aiq/os/env';
import { findExecutable } from '@aiq/os/files';
import { runTool } from '@aiq/os/tool';
import { findBinary, requireBinary } from '@aiq/pool/clis';
import type { Pool } from '@aiq/pool/pool';
import { PROFILES } from '@aiq/providers/profiles';
import type { Profile } from '@aiq/providers/provider';
import { hasAccount } from '@aiq/store/accounts';
import { installRoot, type Paths } from '@aiq/store/paths';
import { shimState } from '../everyday/shims.ts';
import { shortPath } from '../output.ts';
import { type Finding, fail, ok, orFine, warn } from './finding.ts';

/** The oldest on which the control-mode client has been tried. */
const OLDEST_TMUX = '3.2';
/** Gemini CLI needs seconds to give its version, and ten times as long on a busy machine. */
const CLI_START_MS = 60_000;

/** aiq's own package.json. Its dev dependencies pin the CLIs that the tests drive. */
const manifest = (): { engines: { node: string }; devDependencies?: Record<string, string> } =>
  JSON.parse(readFileSync(join(installRoot(), 'package.json'), 'utf8'));

const versionIn = (text: string): string | undefined => /\d+(\.\d+)+/.exec(text)?.[0];
const isOlder = (version: string, than: string): boolean => version.localeCompare(than, 'en', { numeric: true }) < 0;

export function checkNode(): Finding {
  const version = process.versions.node;
  const oldest = versionIn(manifest().engines.node) ?? '';
  return isOlder(version, oldest)
    ? fail('node', `Node ${version} is older than ${oldest}.`, 'Install a newer one, as with `nvm install --lts`.')
    : ok('node', version);
}

export async function checkTmux(env: Env): Promise<Finding> {
  const binary = findExecutable('tmux', env);
  if (!binary) return fail('tmux', NO_TMUX, null);
  const { stdout, failure } = await runTool([binary, '-V'], env);
  const upgrade = `Install a newer one, as with ${/`.*`/.exec(NO_TMUX)?.[0]}.`;
  if (failure) return fail('tmux', `${binary} does not run: ${failure}.`, upgrade);
  // A build from source may have no number.
  if (isOlder(versionIn(stdout) ?? OLDEST_TMUX, OLDEST_TMUX))
    return fail('tmux', `${stdout} is older than ${OLDEST_TMUX}.`, upgrade);
  return ok('tmux', stdout.replace(/^tmux /, ''));
}

export function checkGit(env: Env): Finding[] {
  if (findExecutable('git', env)) return [];
  const fix = `Install it, as with ${/`.*`/.exec(NO_TMUX)?.[0].replace('tmux', 'git')}.`;
  return [warn('git', 'git is not on PATH, so sessions get no restore points.', fix)];
}

/** Nothing for a CLI that the user neither has nor needs. */
async function checkCli(pool: Pool | null, profile: Profile, env: Env): Promise<Finding[]> {
  const { name, label, install } = profile;
  const needed = pool?.config.providers[name]?.binary || (pool && hasAccount(pool.db, name));
  let binary: string | undefined;
  try {
    binary = pool ? (needed ? requireBinary : findBinary)(pool, name, env) : findExecutable(name, env);
  } catch (error) {
    return [fail(name, messageOf(error), null)];
  }
  if (!binary) return [];
  const { stdout, failure } = await runTool([binary, '--version'], profile.outside(env), { timeoutMs: CLI_START_MS });
  if (failure) return [fail(name, `${binary} does not run: ${failure}.`, `Run \`${install}\`.`)];
  const version = versionIn(stdout);
  const found = `${label} ${version ?? 'of an unknown version'} at ${shortPath(binary)}`;
  const tested = manifest().devDependencies?.[install.split(' ').at(-1) ?? ''];
  if (!tested || version === tested) return [ok(name, found)];
  if (version && isOlder(version, tested))
    return [warn(name, `${found} is older than ${tested}, which aiq is tested with.`, `Run \`${install}\`.`)];
  return [ok(name, `${found}. aiq is tested with ${tested}; \`aiq rehearse\` tries this one.`)];
}

export async function checkClis(pool: Pool | null, env: Env): Promise<Finding[]> {
  const findings = (await Promise.all(PROFILES.map((profile) => checkCli(pool, profile, env)))).flat();
  if (findings.length > 0) return findings;
  return [fail('agents', "No vendor's CLI is on PATH.", `Install one, as with \`${PROFILES[0]?.install}\`.`)];
}

/** The line for the user's shell that puts the shims first on PATH. */
function shellLine({ SHELL = '' }: Env): string {
  const shell = basename(SHELL);
  return shell === 'fish'
    ? 'aiq shell-init fish | source'
    : `eval "$(aiq shell-init ${shell === 'zsh' ? shell : 'bash'})"`;
}

export function checkShims(paths: Paths, env: Env): Finding[] {
  const shims = shimState(paths, env).filter(({ installed }) => installed);
  if (shims.length === 0) return [ok('shims', 'Not installed. `aiq shim install` routes the CLIs by their own names.')];
  const names = (list: typeof shims) => list.map(({ provider }) => provider).join(' and ');
  const outdated = shims.filter(({ current }) => !current);
  const bypassed = shims.filter(({ active }) => !active);
  const [example] = bypassed;
  const cause = example?.onPath ? `${example.first} comes first on PATH` : `${shortPath(paths.shims)} is not on PATH`;
  const findings = [
    outdated.length > 0 &&
      fail('shims', `Those for ${names(outdated)} were written by another aiq or Node.`, 'Run `aiq shim install`.'),
    bypassed.length > 0 &&
      fail(
        'shims',
        `aiq does not route ${names(bypassed)}: ${cause}.`,
        `End your shell's start-up file with \`${shellLine(env)}\`.`,
      ),
  ].filter((finding) => finding !== false);
  return orFine(findings, 'shims', `First on PATH for ${names(shims)}.`);
}
