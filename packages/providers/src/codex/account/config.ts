/** Codex's settings for a folder, as it merges them itself. */

import * as v from 'valibot';
import type { Call } from '../app-server.ts';
import { tableAt } from '../overrides.ts';

const text = v.nullish(v.string());
const CodexConfig = v.object({
  config: v.looseObject({
    model: text,
    model_provider: text,
    forced_login_method: text,
    sandbox_mode: text,
    default_permissions: text,
    approval_policy: v.nullish(v.union([v.string(), v.record(v.string(), v.unknown())])),
    approvals_reviewer: text,
    sqlite_home: text,
  }),
  layers: v.array(v.object({ name: v.object({ type: v.string() }), config: v.unknown(), disabledReason: text })),
});
export type CodexConfig = v.InferOutput<typeof CodexConfig>;

export const readConfig = (call: Call, cwd: string): Promise<CodexConfig> =>
  call('config/read', { cwd, includeLayers: true }, CodexConfig);

/** The setting that bills something other than the subscription, if there is one. */
export function paidRoute({ config }: CodexConfig): string | null {
  if (config.forced_login_method === 'api') return 'forced_login_method = "api"';
  const name = config.model_provider ?? 'openai';
  const provider = tableAt(config, 'model_providers', name);
  const ownKey = provider.env_key ?? provider.experimental_bearer_token ?? provider.auth;
  return name === 'openai' || (provider.requires_openai_auth && !ownKey) ? null : `model_provider = "${name}"`;
}
