/** What a launch of Codex would run on and be charged to. Asking Codex would take as long as a short worker does. */

import { dirname, join, resolve } from 'node:path';
import { isCheckout } from '@aiq/os/checkout';
import { readRange } from '@aiq/os/tail';
import { parse } from 'smol-toml';
import type { Cli, Home } from '../../cli.ts';
import type { BillingCheck } from '../../provider.ts';
import type { Table } from '../inline-toml.ts';
import { tierOf } from '../models.ts';
import { overridesIn, tableAt, valuesOf } from '../overrides.ts';

/** The tier of Codex's own default model. */
const DEFAULT_TIER = 0;

/** Under this setting Codex signs a ChatGPT login out as it starts. */
export const FORCED_API_LOGIN = 'forced_login_method = "api"';

const SYSTEM_DIR = '/etc/codex';

/** A missing or broken file sets nothing. Codex itself reports one that a launch depends on. */
export function readToml(path: string): Table {
  const text = new TextDecoder().decode(readRange(path, 0, Infinity));
  try {
    return text ? parse(text) : {};
  } catch {
    return {};
  }
}

/** From the checkout's root down. Codex takes no model provider from them. */
function projectLayers(dir: string, home: Home): Table[] {
  const above = isCheckout(dir) || dir === dirname(dir) ? [] : projectLayers(dirname(dir), home);
  const own = join(dir, '.codex');
  const { model, forced_login_method } = own === home.shared ? {} : readToml(join(own, 'config.toml'));
  return [...above, { model, forced_login_method }];
}

function detourIn(layers: Table[], setting: (key: string) => string | undefined): string | null {
  if (setting('forced_login_method') === 'api') return FORCED_API_LOGIN;
  const name = setting('model_provider') ?? 'openai';
  const provider: Table = Object.assign({}, ...layers.map((layer) => tableAt(layer, 'model_providers', name)));
  const ownKey = provider.env_key ?? provider.experimental_bearer_token ?? provider.auth;
  return name === 'openai' || (provider.requires_openai_auth && !ownKey) ? null : `model_provider = "${name}"`;
}

/** Each of `flags` has the form `--name=value`, or `--name`. */
export function billing({ home }: Cli, flags: string[], cwd: string): BillingCheck {
  const profiles = valuesOf(flags, 'profile').map((name) => `${name}.config.toml`);
  const own = [...(flags.includes('--ignore-user-config') ? [] : ['config.toml']), ...profiles];
  const layers = [
    readToml(join(SYSTEM_DIR, 'config.toml')),
    ...own.map((name) => readToml(join(home.dir, name))),
    ...projectLayers(resolve(cwd, valuesOf(flags, 'cd').at(-1) ?? '.'), home),
    overridesIn(flags),
    readToml(join(SYSTEM_DIR, 'managed_config.toml')),
  ];
  const setting = (key: string) => layers.map((layer) => layer[key]).findLast((value) => typeof value === 'string');
  const model = valuesOf(flags, 'model').at(-1) ?? setting('model');
  const detour = detourIn(layers, setting);
  return {
    detour: detour ? `${detour} in Codex's config bills outside the subscription` : undefined,
    models: model ? [model] : [],
    tier: model ? tierOf(model) : DEFAULT_TIER,
  };
}
