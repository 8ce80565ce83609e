/** Codex's settings for a folder, as it merges them itself. */

import * as v from 'valibot';
import type { Call } from '../app-server.ts';

const text = v.nullish(v.string());
const CodexConfig = v.object({
  config: v.looseObject({
    model: text,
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
