export type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** JSON's strings are TOML's, except that TOML also forbids a raw DEL. */
const quoted = (text: string): string => JSON.stringify(text).replaceAll('\x7f', '\\u007f');

/** `value` as TOML on one line, which TOML libraries do not write. */
function inline(value: unknown): string {
  if (typeof value === 'string') return quoted(value);
  if (Array.isArray(value)) return `[${value.map(inline).join(',')}]`;
  if (!isTable(value)) return String(value);
  const set = Object.entries(value).filter(([, item]) => item !== null && item !== undefined);
  return `{${set.map(([key, item]) => `${quoted(key)}=${inline(item)}`).join(',')}}`;
}

/** The flag that sets `key` for one run. Codex splits `key` at every dot, so a name with a dot belongs in `value`. */
export const configFlag = (key: string, value: unknown): string[] => ['-c', `${key}=${inline(value)}`];
