const EXIT_CODES = {
  'pool-exhausted': 75,
  'at-worker-cap': 75,
  'wait-timeout': 75,
  'no-accounts': 78,
  'no-binary': 78,
  'bad-flags': 78,
  'bad-config': 78,
  'max-depth': 78,
  'account-not-found': 78,
} as const;

export type RefusalToken = keyof typeof EXIT_CODES;

/** A failure that the user can act on. Its message is shown as it is, with no stack trace. */
export class UserError extends Error {
  override readonly name = 'UserError';
  /** Set for the refusals that scripts can tell apart. */
  readonly token: RefusalToken | undefined;

  constructor(message: string, token?: RefusalToken) {
    super(message);
    this.token = token;
  }

  get exitCode(): number {
    return this.token ? EXIT_CODES[this.token] : 1;
  }
}

/** By name, since each command's bundle has its own copy of the class. */
export const isUserError = (error: unknown): error is UserError => error instanceof Error && error.name === 'UserError';

export const refusal = (token: RefusalToken, message: string): UserError => new UserError(message, token);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
