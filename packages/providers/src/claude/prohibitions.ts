/** Claude Code's `permissions.deny`, which holds in bypass mode too. */

import { dirname, join } from 'node:path';
import { type Env, userHome } from '@aiq/os/env';
import type { Prohibition, Prohibitions } from '../prohibitions.ts';
import { skimFlags } from './flags.ts';
import { projectAt } from './project.ts';
import { type Layer, readLayers, type Settings } from './settings.ts';

/** Rules about what only this CLI has, and which keep the agent from no file, command or host. */
const OF_THIS_CLI =
  /^(AskUserQuestion|(Enter|Exit)(PlanMode|Worktree)|TodoWrite|Task[A-Z]\w+|Cron\w+|ScheduleWakeup|NotebookEdit|PowerShell|Skill|SlashCommand)\b|^(Agent|Task)\(/;

function pathPattern(path: string, { scope, source }: Layer, cwd: string, env: Env): string {
  if (path.startsWith('//')) return path.slice(1);
  if (path.startsWith('~/')) return join(userHome(env), path.slice(1));
  if (path.startsWith('/')) return join(scope === 'user' ? dirname(source) : cwd, path);
  const relative = path.replace(/^\.\//, '');
  // A name with no folder matches at any depth.
  return join(cwd, /\/./.test(relative) ? '' : '**', relative);
}

function prohibitionOf(rule: string, layer: Layer, cwd: string, env: Env): Prohibition {
  const origin = { rule, source: layer.source };
  const [, tool = '', subject] = /^([^(]*)(?:\((.*)\))?$/s.exec(rule.trim()) ?? [];
  if (tool === 'Bash')
    return { ...origin, kind: 'command', pattern: (subject || '*').replace(/:\*$/, ' *').replace(/\\([()\\])/g, '$1') };
  if (tool === 'WebFetch' || tool === 'WebSearch') return { ...origin, kind: 'web' };
  if (tool === 'Read' && subject) return { ...origin, kind: 'read', pattern: pathPattern(subject, layer, cwd, env) };
  if (!tool.startsWith('mcp__')) return { ...origin, kind: 'other' };
  return {
    ...origin,
    kind: 'server-tool',
    pattern: tool.split('__').length > 2 || tool.endsWith('*') ? tool : `${tool}__*`,
  };
}

export const prohibitions: Prohibitions = {
  read: (home, cwd, args, env) =>
    readLayers(home, projectAt(cwd), skimFlags(args).flags).layers.flatMap((layer) =>
      (layer.settings.permissions?.deny ?? [])
        .filter((rule) => !OF_THIS_CLI.test(rule))
        .map((rule) => prohibitionOf(rule, layer, cwd, env)),
    ),
  keeps: ({ kind }) => kind === 'command',
};

export function carriedSettings(carried: Prohibition[] = []): Settings {
  const deny = carried.flatMap((rule) =>
    rule.kind === 'command' ? `Bash(${rule.pattern.replace(/[\\()]/g, '\\$&')})` : [],
  );
  return deny.length > 0 ? { permissions: { deny } } : {};
}
