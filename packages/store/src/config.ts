import { lstatSync } from 'node:fs';
import type { Account } from '@aiq/core/account';
import { messageOf, refusal } from '@aiq/core/errors';
import type { Policy } from '@aiq/core/policy';
import { SECOND } from '@aiq/core/time';
import { readTextFile } from '@aiq/os/text-file';
import { parse, TomlError } from 'smol-toml';
import * as v from 'valibot';
import { type Config, configSchema } from './config-schema.ts';

export type { Config };

const LARGEST_CONFIG = 1024 * 1024;

const keyName = (path: unknown[]): string =>
  path.map((key) => (/^[\w-]+$/.test(String(key)) ? key : JSON.stringify(key))).join('.');

interface Shape {
  wrapped?: Shape;
  entries?: Record<string, Shape>;
  key?: unknown;
  value?: Shape;
}

function unknownKeys(schema: Shape, input: unknown, path: string[]): string[] {
  const { entries, value } = schema.wrapped ?? schema;
  if ((!entries && !value) || typeof input !== 'object' || input === null) return [];
  return Object.entries(input).flatMap(([key, inner]) => {
    const shape = entries ? Object.hasOwn(entries, key) && entries[key] : value;
    return shape ? unknownKeys(shape, inner, [...path, key]) : [keyName([...path, key])];
  });
}

/** What a web page or a word processor puts in, and what no one can tell from the real thing. */
const LOOKALIKE = /[\u00a0\u200b\u202f‘’“”]/;

function syntaxProblem({ line, message }: TomlError, text: string): string {
  const pasted = LOOKALIKE.test(text.split('\n')[line - 1] ?? '');
  const hint = pasted ? '. The line has a curly quote or a no-break space; retype it' : '';
  return `line ${line}: ${message.split('\n')[0]}${hint}`;
}

function readToml(file: string): unknown {
  let text = '';
  try {
    // A link that leads nowhere is no missing file: its workspace rules must not lapse unseen.
    if (lstatSync(file, { throwIfNoEntry: false })) text = readTextFile(file, LARGEST_CONFIG);
    return parse(text);
  } catch (error) {
    const problem = error instanceof TomlError ? syntaxProblem(error, text) : messageOf(error);
    throw refusal('bad-config', `Cannot read ${file}: ${problem}.`);
  }
}

/** The config with its defaults filled in. A missing file means all defaults. */
export function loadConfig(file: string): { config: Config; warnings: string[] } {
  const input = readToml(file);
  const result = v.safeParse(configSchema, input, { abortEarly: true });
  if (!result.success) {
    const [{ path = [], message, received }] = result.issues;
    const found = received === 'undefined' ? '' : `, not ${received}`;
    throw refusal('bad-config', `In ${file}, ${keyName(path.map(({ key }) => key))} must be ${message}${found}.`);
  }
  const warnings = unknownKeys(configSchema as Shape, input, []).map((key) => `${file} has an unknown key, ${key}.`);
  return { config: result.output, warnings };
}

/** No two accounts differ only in letter case, so a table holds however it spells the id. */
export function settingsOf({ accounts, selection }: Config, id: string): Pick<Account, 'reservePct' | 'extraUsage'> {
  const own = Object.entries(accounts).find(([key]) => key.toLowerCase() === id.toLowerCase())?.[1];
  return { reservePct: own?.reserve_pct ?? 0, extraUsage: own?.extra_usage ?? selection.extra_usage };
}

export const policyOf = ({ long, selection }: Config): Policy => ({
  drainPct: long.drain_pct,
  commandGraceMs: long.command_grace_seconds * SECOND,
  wrapUpMs: long.wrap_up_seconds * SECOND,
  silenceMs: long.silence_seconds * SECOND,
  freshAboveTokens: long.fresh_above_tokens,
  answerAfterMs: long.answer_after_seconds * SECOND,
  stuckFactor: long.stuck_factor,
  weeklyWeight: selection.weekly_weight,
  staleAfterMs: selection.stale_after_seconds * SECOND,
});
