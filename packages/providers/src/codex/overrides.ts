import { parse } from 'smol-toml';
import { isTable, type Table } from './inline-toml.ts';

/** Reads the `key=value` of a `-c` as Codex does: the value is TOML, or else a literal string. */
export function parseOverride(text: string): { key: string; value: unknown } | null {
  const split = text.indexOf('=');
  const key = text.slice(0, split).trim();
  if (split < 0 || !key) return null;
  const raw = text.slice(split + 1).trim();
  try {
    return { key, value: parse(`value = ${raw}`).value };
  } catch {
    return { key, value: raw.replace(/^["']+|["']+$/g, '') };
  }
}

/** The values of one flag in `NativeArgs.rest`, where each has the form `--name=value`. */
export const valuesOf = (args: string[], name: string): string[] =>
  args.filter((arg) => arg.startsWith(`--${name}=`)).map((arg) => arg.slice(name.length + 3));

/** The table at `path`, or an empty one. */
export function tableAt(root: unknown, ...path: string[]): Table {
  const found = path.reduce((at, key) => (isTable(at) && Object.hasOwn(at, key) ? at[key] : undefined), root);
  return isTable(found) ? found : {};
}

function withValue(table: Table, [key = '', ...path]: string[], value: unknown): Table {
  return { ...table, [key]: path.length > 0 ? withValue(tableAt(table, key), path, value) : value };
}

/** What the user's `-c` flags come to. A later flag for a key replaces an earlier one, so aiq's own must repeat these. */
export function overridesIn(args: string[]): Table {
  return valuesOf(args, 'config')
    .flatMap((text) => parseOverride(text) ?? [])
    .reduce((table, { key, value }) => withValue(table, key.split('.'), value), {});
}
