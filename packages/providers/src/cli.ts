/** A vendor's CLI, aimed at one account. */
import type { Env } from '@aiq/os/env';

/** Where an account's login lives. */
export interface Home {
  dir: string;
  /** The user's ordinary home, whose settings and conversations `dir` links to. Equal to `dir` for the adopted login. */
  shared: string;
  /** The CLI finds `dir` by itself, and the variable that would name it must stay unset. */
  implicit: boolean;
}

/** All that it takes to run a vendor's CLI as one account. `env` has been through `Profile.environment`. */
export interface Cli {
  binary: string;
  home: Home;
  env: Env;
  /** Whether a model would be billed here, so that neither the agent nor its subagents may take it up. */
  bars?(model: string): boolean;
}

/** Which model stands for each tier. */
export interface Models {
  /** The user's choices from the config, by tier. */
  overrides: Partial<Record<number, string>>;
  /** What the account's last poll listed. */
  offered: string[] | null;
}
