/** The command that the page's terminal runs to add an account or to sign one in. */

export const ACCOUNT_TERMINAL = { columns: 90, rows: 24 };

/** The arguments of aiq, from the fields of the page's form. No field can become another option or command. */
export function accountCommand(field: (name: string) => string): string[] {
  const way = ['browser', 'device-auth'].filter((name) => name === field('way')).map((name) => `--${name}`);
  if (field('account')) return ['account', 'login', ...way, '--', field('account')];
  const home = [...(field('home') ? [`--home=${field('home')}`] : []), ...(field('current') ? ['--current'] : [])];
  return ['account', 'add', ...way, ...home, '--', field('provider'), field('name')];
}
