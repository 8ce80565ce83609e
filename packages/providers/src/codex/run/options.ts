/** Adds `-c` flags where they win over the user's: after a subcommand and all other flags. */
export const withLastOptions = (args: string[], added: string[]): string[] =>
  args.toSpliced(args.includes('--') ? args.indexOf('--') : args.length, 0, ...added);
