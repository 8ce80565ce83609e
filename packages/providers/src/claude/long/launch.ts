import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@aiq/core/errors';
import { promptArguments } from '../../prompt-file.ts';
import type { LaunchCommand, LaunchRequest } from '../../provider.ts';
import { memorySettings } from '../account/memory.ts';
import { transcriptsDir } from '../conversations.ts';
import { type Flag, lastValue, readFlags } from '../flags.ts';
import { intentFlags, modeFor } from '../intent.ts';
import { carriedSettings } from '../prohibitions.ts';
import { type Project, projectAt } from '../project.ts';
import { sandboxEnv, sandboxSettings } from '../sandbox/settings.ts';
import {
  type Layer,
  mergeSettings,
  planOnlySettings,
  readLayers,
  rulePath,
  type Settings,
  statusLineAround,
  winner,
} from '../settings.ts';
import { hookSettings } from './hooks.ts';
import { hooksFault } from './prepare.ts';

/** Flags in the user's arguments that a launch spells afresh. */
const REWRITTEN = ['--settings', '--session-id', '--fork-session'];

/** The CLI moves more than this from a hook to a file. */
const MOST_HOOK_CHARACTERS = 10_000;

/** The CLI heeds only its last --settings, so this holds the user's as well. */
function launchSettings(request: LaunchRequest, project: Project, layers: Layer[], flags: Flag[]): Settings {
  const { cli, hooksDir, intent } = request;
  const own = layers.find(({ scope }) => scope === 'flag')?.settings ?? {};
  const hooks = { ...own.hooks };
  for (const [event, groups] of Object.entries(hookSettings(hooksDir, request))) {
    hooks[event] = [...(hooks[event] ?? []), ...groups];
  }
  const hooksOff = winner(layers, 'disableAllHooks')?.settings.disableAllHooks;
  const settings: Settings = {
    ...own,
    ...planOnlySettings(cli, layers),
    hooks,
    permissions: {
      ...own.permissions,
      allow: [...(own.permissions?.allow ?? []), `Edit(${rulePath(request.notesDir)}/**)`],
    },
    statusLine: statusLineAround([join(hooksDir, 'status-line.sh')], layers),
  };
  if (hooksOff && !hooksFault(layers, flags)) settings.disableAllHooks = false;
  if (modeFor(intent) === 'bypassPermissions') settings.skipDangerousModePermissionPrompt = true;
  Object.assign(settings, memorySettings(cli.home, project, layers));
  return settings;
}

/** --session-id and --fork-session each make a conversation, which only one launch may do. */
function conversationFlags({ cli, cwd, conversation }: LaunchRequest, flags: Flag[]): string[] {
  const id = lastValue(flags, '--session-id');
  const naming = id && !existsSync(join(transcriptsDir(cli.home, cwd), `${id}.jsonl`)) ? ['--session-id', id] : [];
  if (conversation === null) return naming;
  const forking = lastValue(flags, '--fork-session') === conversation ? ['--fork-session', ...naming] : [];
  return ['--resume', conversation, ...forking];
}

export async function launch(request: LaunchRequest): Promise<LaunchCommand> {
  const project = projectAt(request.cwd);
  const { flags } = readFlags(request.args);
  const { layers, faults } = readLayers(request.cli.home, project, flags);
  // Settings can change after `prepare`. The CLI reports its own malformed files, but it never sees the user's flag.
  const fault = layers.some(({ scope }) => scope === 'flag') ? undefined : faults.join(' ');
  if (fault) throw new UserError(`Cannot start Claude Code: ${fault}`);

  const file = join(request.dir, 'settings.json');
  const { cli, cwd, dir, sandbox } = request;
  const confinement = sandbox ? sandboxSettings(cli, sandbox, cwd, flags) : {};
  const settings = mergeSettings(
    launchSettings(request, project, layers, flags),
    mergeSettings(confinement, carriedSettings(request.carried)),
  );
  writeFileSync(file, JSON.stringify(settings), { mode: 0o600 });
  return {
    argv: [
      request.cli.binary,
      ...flags.filter(({ name }) => !REWRITTEN.includes(name)).flatMap(({ words }) => words),
      '--settings',
      file,
      ...intentFlags(request.intent, request.models),
      ...conversationFlags(request, flags),
      ...promptArguments(request, MOST_HOOK_CHARACTERS),
    ],
    env: sandbox ? sandboxEnv(cli.env, sandbox, join(dir, 'env.sh')) : cli.env,
  };
}
