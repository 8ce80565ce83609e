/** The value of a flag given as `--name value` or `--name=value`: empty if it has none, undefined if it is absent. */
export function flagValue(args: string[], ...names: string[]): string | undefined {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const index = args.slice(0, end).findLastIndex((arg) => names.includes(arg.split('=')[0] ?? ''));
  const arg = args[index];
  if (arg === undefined) return undefined;
  return arg.includes('=') ? arg.slice(arg.indexOf('=') + 1) : (args[index + 1] ?? '');
}

export const hasFlag = (args: string[], ...names: string[]): boolean => flagValue(args, ...names) !== undefined;
