import type { Intent } from '@aiq/core/intent';
import type { Env } from '@aiq/os/env';
import type { Home } from './cli.ts';

/** A rule in one CLI's settings that forbids something. In a pattern `*` stands for any text. */
export type Prohibition = { rule: string; source: string } & (
  | { kind: 'command'; pattern: string }
  /** Named as `mcp__server__tool`. */
  | { kind: 'server-tool'; pattern: string }
  | { kind: 'web' }
  /** Absolute, as in a gitignore file. */
  | { kind: 'read'; pattern: string }
  | { kind: 'other' }
);

/** What the user has forbidden in one CLI stays forbidden when the work moves to another. */
export interface Prohibitions {
  /** Those that hold in `cwd` whatever the permissions are. `args` is `NativeArgs.rest`. */
  read(home: Home, cwd: string, args: string[], env: Env): Prohibition[];
  /** Whether launches and milestones enforce another provider's rule. */
  keeps(rule: Prohibition, intent: Intent): boolean;
}
