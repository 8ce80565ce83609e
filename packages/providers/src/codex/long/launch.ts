import { promptArguments } from '../../prompt-file.ts';
import type { LaunchCommand, LaunchRequest } from '../../provider.ts';
import { codexExecutable } from '../executable.ts';
import { configFlag, type Table } from '../inline-toml.ts';
import { intentFlags } from '../intent-flags.ts';
import { completeMode, modeFor, sandboxOf } from '../mode.ts';
import { overridesIn, tableAt } from '../overrides.ts';
import { hidingCarried, webFlags } from '../prohibitions.ts';
import { sandboxFlags } from '../sandbox.ts';
import { reviveGoal } from './goal.ts';
import { hookFlags } from './hooks.ts';
import type { Prepared } from './prepare.ts';

/** Codex merges such a flag with the config's table, but not with the user's own flag for the same key. */
function addEntries(overrides: Table, key: string, entries: Table): string[] {
  if (Object.keys(entries).length === 0) return [];
  return configFlag(key, { ...tableAt(overrides, ...key.split('.')), ...entries });
}

export async function launch(request: LaunchRequest): Promise<LaunchCommand> {
  const { cli, cwd, intent, conversation, prompt, continuing, notesDir } = request;
  const prepared = request.prepared as Prepared;
  // The prompt puts the agent back to work even where its goal cannot be revived.
  if (conversation && continuing) await reviveGoal(cli, conversation, prepared.sqliteHome).catch(() => {});

  // A resume keeps every permission setting that no flag replaces, bypass included.
  const effective = completeMode(modeFor(intent), prepared.defaultMode);
  const mode = conversation ? effective : modeFor(intent);
  const sandbox = sandboxOf(effective);
  const args = request.args.filter((arg) => {
    // Codex refuses to start with a writable folder in a read-only sandbox, and aiq's own has only the config's.
    if (arg.startsWith('--add-dir=')) return sandbox !== 'read-only' && !request.sandbox;
    // The flag would win over the setting that switches the web off.
    if (arg === '--search') return !request.sandbox && webFlags(prepared.carried).length === 0;
    // Images go with the first prompt, and the conversation has them from then on.
    return !(arg.startsWith('--image=') && conversation && (continuing || prompt === null));
  });
  const models = { ...request.models, offered: request.models.offered ?? Object.keys(prepared.catalogue) };
  const overrides = overridesIn(args);
  const { file, env } = codexExecutable(cli);
  const argv = [
    file,
    ...(conversation ? ['resume', conversation] : []),
    ...args,
    // Codex's shared daemon would keep the turn going after the pane's process has ended.
    '--no-daemon',
    `--cd=${cwd}`,
    ...(sandbox === 'workspace-write' && !notesDir.startsWith(`${cwd}/`) ? [`--add-dir=${notesDir}`] : []),
    ...intentFlags(intent, models, { ...prepared, mode }),
    ...(request.sandbox
      ? sandboxFlags(hidingCarried(request.sandbox, prepared.carried), overrides, !intent.narrowedTo)
      : []),
    ...configFlag('check_for_update_on_startup', false),
    // Near a limit, each turn would end in a menu that offers a cheaper model.
    ...configFlag('notice.hide_rate_limit_model_nudge', true),
    ...hookFlags(request.hooksDir, overrides, prepared.carried),
    ...webFlags(prepared.carried),
    ...addEntries(overrides, 'hooks.state', prepared.hookState),
    ...addEntries(overrides, 'projects', prepared.projects),
    ...promptArguments(request),
  ];
  return { argv, env };
}
