/** Each value of a flag that is given as `--name value` or `--name=value`: empty where it has none. */
export function flagValues(args: string[], ...names: string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args.slice(0, end).flatMap((arg, index) => {
    if (!names.includes(arg.split('=')[0] ?? '')) return [];
    return arg.includes('=') ? arg.slice(arg.indexOf('=') + 1) : (args[index + 1] ?? '');
  });
}

export const flagValue = (args: string[], ...names: string[]): string | undefined => flagValues(args, ...names).at(-1);

export const hasFlag = (args: string[], ...names: string[]): boolean => flagValue(args, ...names) !== undefined;
