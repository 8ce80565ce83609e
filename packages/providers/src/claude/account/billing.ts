/** What a launch of Claude Code would run on and be charged to, by its arguments, variables and settings. */

import type { Env } from '@aiq/os/env';
import type { Cli, Home } from '../../cli.ts';
import type { BillingCheck } from '../../provider.ts';
import type { Flag } from '../flags.ts';
import { lastValue } from '../flags.ts';
import { tierOf } from '../intent.ts';
import { projectAt } from '../project.ts';
import type { Layer } from '../settings.ts';
import { readBillingLayers, winner } from '../settings.ts';
import { isOn, NO_FAST_MODE, redirectsBilling } from './variables.ts';

/** The tier of the CLI's own default model. */
const DEFAULT_TIER = 1;

/** A variable as the CLI sees it. The settings' `env` wins over the process's. */
export const variableIn = (name: string, env: Env, layers: Layer[]): unknown =>
  layers.findLast(({ settings }) => settings.env?.[name] !== undefined)?.settings.env?.[name] ?? env[name];

export const baseUrlIn = (home: Home, env: Env, cwd: string): unknown =>
  variableIn('ANTHROPIC_BASE_URL', env, readBillingLayers(home, projectAt(cwd), []));

function detourIn({ source, settings }: Layer): string | undefined {
  const variable = Object.entries(settings.env ?? {}).find(
    ([name, value]) => isOn(value) && redirectsBilling(name, `${value}`),
  );
  const key = settings.apiKeyHelper ? 'apiKeyHelper' : variable && `env.${variable[0]}`;
  return key && `${key} in ${source} would be billed instead of the subscription`;
}

export function billing({ home, env }: Cli, flags: Flag[], cwd: string): BillingCheck {
  const layers = readBillingLayers(home, projectAt(cwd), flags);
  const text = (name: string) => String(variableIn(name, env, layers) ?? '') || undefined;
  const chosen = lastValue(flags, '--model') ?? text('ANTHROPIC_MODEL') ?? winner(layers, 'model')?.settings.model;
  // A variable can point an alias at any model.
  const main = text(`ANTHROPIC_DEFAULT_${chosen?.toUpperCase()}_MODEL`) ?? chosen;
  const staysFast =
    winner(layers, 'fastMode')?.settings.fastMode && isOn(env[NO_FAST_MODE]) && !isOn(text(NO_FAST_MODE));
  return {
    detour: layers.map(detourIn).find(Boolean),
    paid: staysFast ? `env.${NO_FAST_MODE} in its settings keeps fast mode on, which is billed` : undefined,
    models: [main, lastValue(flags, '--fallback-model'), text('CLAUDE_CODE_SUBAGENT_MODEL')].flatMap(
      (name) => name ?? [],
    ),
    tier: tierOf(main ?? '') ?? DEFAULT_TIER,
  };
}
