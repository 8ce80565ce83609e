import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { UserError } from '@aiq/core/errors';
import type { Env } from '@aiq/os/env';
import * as v from 'valibot';
import type { Cli } from '../../cli.ts';
import type { Readiness, SessionSetting } from '../../provider.ts';
import { variableIn } from '../account/billing.ts';
import { carryConsent, trustedFolder } from '../account/consent.ts';
import type { State } from '../account/state.ts';
import { isOn } from '../account/variables.ts';
import { type Flag, readFlags } from '../flags.ts';
import { modeFor } from '../intent.ts';
import { maybe, readJson } from '../json.ts';
import { type Project, projectAt } from '../project.ts';
import { rejectedSettings } from '../rejections.ts';
import { sandboxSettings } from '../sandbox/settings.ts';
import { type Layer, readLayers, winner } from '../settings.ts';

/** `dontAsk` denies instead of asking. */
const SILENT_MODES = ['bypassPermissions', 'auto', 'dontAsk'];

/** What --bare and --safe-mode set. */
const HOOKLESS_VARIABLES = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'];

/** The CLI has one switch for all hooks, so aiq can turn it back on only where that revives none of the user's. */
export function hooksFault(layers: Layer[], flags: Flag[]): string | undefined {
  const policy = layers.find(
    ({ scope, settings }) => scope === 'managed' && (settings.disableAllHooks || settings.allowManagedHooksOnly),
  );
  if (policy) return `${policy.source} forbids the hooks that aiq needs. Ask its administrator.`;
  const off = winner(layers, 'disableAllHooks');
  const revives = ({ scope, settings }: Layer) =>
    scope !== 'managed' &&
    (Object.values(settings.hooks ?? {}).flat().length > 0 ||
      Object.values(settings.enabledPlugins ?? {}).some(Boolean));
  if (!off?.settings.disableAllHooks) return undefined;
  if (!layers.some(revives) && !flags.some(({ name }) => name.startsWith('--plugin-'))) return undefined;
  return (
    `disableAllHooks in ${off.source} also stops aiq's hooks. ` +
    `To run all hooks in this session, yours too, add: -- --settings '{"disableAllHooks":false}'`
  );
}

function hooklessVariable(env: Env, layers: Layer[]): string | undefined {
  const variable = HOOKLESS_VARIABLES.find((name) => isOn(variableIn(name, env, layers)));
  return variable && `${variable} switches off the hooks that aiq needs. Unset it.`;
}

function rootFault(env: Env, mode: string): string | undefined {
  if (mode !== 'bypassPermissions' || process.getuid?.() !== 0) return undefined;
  if (env.IS_SANDBOX === '1' || isOn(env.CLAUDE_CODE_BUBBLEWRAP)) return undefined;
  return 'Claude Code refuses to bypass permissions as root. Use another user, or set IS_SANDBOX=1 in a sandbox.';
}

function serverFault(project: Project, state: State, layers: Layer[]): string | undefined {
  const answers: Record<string, unknown>[] = [state.projects?.[project.root] ?? {}, ...layers.map((l) => l.settings)];
  if (answers.some((answer) => answer.enableAllProjectMcpServers)) return undefined;
  const answered = answers.flatMap((answer) => [answer.enabledMcpjsonServers, answer.disabledMcpjsonServers]).flat();
  const path = join(project.cwd, '.mcp.json');
  const { mcpServers = {} } = readJson(v.object({ mcpServers: maybe(v.record(v.string(), v.unknown())) }), path);
  const name = Object.keys(mcpServers).find((server) => !answered.includes(server));
  return (
    name && `Claude Code will ask about the MCP server "${name}" in ${path}. Run \`claude\` there once and answer.`
  );
}

/** The CLI takes a fifth of a second to judge its settings, so it is asked again only when they have changed. */
const accepted = new Set<string>();

async function rejection(cli: Cli, cwd: string, layers: Layer[], flags: Flag[]): Promise<string | undefined> {
  const contents = layers.map(({ scope, settings }) => [scope, settings]);
  const key = createHash('sha256')
    .update(JSON.stringify([cli.binary, contents]))
    .digest('hex');
  const [fault] = accepted.has(key) ? [] : await rejectedSettings(cli, cwd, flags);
  if (!fault) accepted.add(key);
  return fault;
}

export async function prepare(cli: Cli, setting: SessionSetting): Promise<Readiness> {
  const project = projectAt(setting.cwd);
  const { flags } = readFlags(setting.args);
  const { layers, faults } = readLayers(cli.home, project, flags);
  const usualMode = layers.map(({ settings }) => settings.permissions?.defaultMode).findLast(Boolean);
  const mode = modeFor(setting.intent) ?? usualMode ?? 'auto';
  const ready = (obstacle: Readiness['obstacle']): Readiness => ({
    obstacle,
    asksPermission: !SILENT_MODES.includes(mode) && !setting.sandbox,
    prepared: null,
  });

  // With no hooks there is no gate, and no key press changes that.
  const hookless = hooksFault(layers, flags) ?? hooklessVariable(cli.env, layers);
  if (hookless) return ready({ kind: 'ruled-out', reason: hookless });
  if (setting.sandbox) sandboxSettings(cli, setting.sandbox, setting.cwd, flags);
  let reason = faults[0] ?? (await rejection(cli, setting.cwd, layers, flags)) ?? rootFault(cli.env, mode);
  // If the CLI were told to go on, it could do so without the settings that hold the sandbox.
  if (reason && setting.sandbox) return ready({ kind: 'ruled-out', reason });
  try {
    const state = await carryConsent(cli.home, setting.siblings, project);
    if (!trustedFolder(state, project)) {
      reason ??= `Claude Code will ask whether to trust ${project.cwd}. Run \`claude\` there once and answer.`;
    }
    if (mode !== 'bypassPermissions' && !setting.sandbox && !flags.some(({ name }) => name === '--strict-mcp-config')) {
      reason ??= serverFault(project, state, layers);
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    reason ??= error.message;
  }
  return ready(reason ? { kind: 'dialog', reason } : null);
}
