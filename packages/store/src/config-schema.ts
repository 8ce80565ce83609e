import { DEFAULT_POLICY } from '@aiq/core/policy';
import { SECOND } from '@aiq/core/time';
import * as v from 'valibot';

/** Each message completes "KEY must be ...". */
function number(least: number, most: number, usual: number, whole = false) {
  const allowed = `a ${whole ? 'whole ' : ''}number from ${least} to ${most}`;
  const fits = (n: number) => n >= least && n <= most && (!whole || Number.isInteger(n));
  return v.optional(v.pipe(v.number(allowed), v.check(fits, allowed)), usual);
}

const WEEK_SECONDS = 7 * 24 * 3600;
const seconds = (least: number, usualMs: number) => number(least, WEEK_SECONDS, usualMs / SECOND);
const flag = (usual: boolean) => v.optional(v.boolean('true or false'), usual);
const text = (usual = '') => v.optional(v.string('a string'), usual);
const strings = v.array(v.string('a string'), 'a list of strings');
const name = v.pipe(v.string('a name in quotes'), v.trim(), v.toLowerCase());
const names = v.array(name, 'a list of names');

/** Only the provider's part of an account's id is free in its letter case. */
const ACCOUNT_ID = 'an account id such as "claude/work"';
const accountId = v.pipe(
  v.string(ACCOUNT_ID),
  v.trim(),
  v.regex(/^[^/\s]+\/[^/\s]+$/, ACCOUNT_ID),
  v.transform((id) => id.replace(/^[^/]+/, (provider) => provider.toLowerCase())),
);

const url = v.optional(
  v.pipe(
    v.string('a URL'),
    v.trim(),
    v.check((value) => value === '' || (/^https?:\/\//i.test(value) && URL.canParse(value)), 'an http or https URL'),
  ),
  '',
);

const LOOPBACK = 'a loopback address and port, such as "127.0.0.1:7379"';
const isLoopback = (value: string) => Number(/^(?:127\.0\.0\.1|localhost|\[::1\]):(\d+)$/i.exec(value)?.[1]) < 65536;

const table = <const T extends v.ObjectEntries>(entries: T) => v.object(entries, 'set');
const section = <const T extends v.ObjectEntries>(entries: T) =>
  v.optional(v.object(entries, 'a table'), {} as v.InferInput<v.ObjectSchema<T, undefined>>);
const tables = <K extends v.GenericSchema<string, string>, V extends v.GenericSchema>(key: K, value: V) =>
  v.optional(v.record(key, value, 'a table'), {} as v.InferInput<v.RecordSchema<K, V, undefined>>);

const FOLDER = 'named by an absolute path, or one that starts with ~';
const NO_PATTERN = 'named without *, since a rule covers all below its folder';

const HOST = 'a host name such as "db.example.com" or "*.example.com", with no scheme, port or path';
const host = v.pipe(v.string(HOST), v.trim(), v.toLowerCase(), v.regex(/^((\*\.)?[\w-]+(\.[\w-]+)+|localhost)$/, HOST));
const hosts = v.optional(v.array(host, 'a list of host names'), []);
const PLACE = 'an absolute path, or one that starts with ~, with no wildcard';
const place = v.pipe(v.string(PLACE), v.regex(/^(~$|~?\/)[^*?[\]]*$/, PLACE));
const places = v.optional(v.array(place, 'a list of paths'), []);

export const configSchema = v.object({
  long: section({
    drain_pct: number(0, 45, DEFAULT_POLICY.drainPct),
    command_grace_seconds: seconds(0, DEFAULT_POLICY.commandGraceMs),
    wrap_up_seconds: seconds(1, DEFAULT_POLICY.wrapUpMs),
    silence_seconds: seconds(1, DEFAULT_POLICY.silenceMs),
    check_timeout_seconds: seconds(1, 1800 * SECOND),
    fresh_above_tokens: number(0, 100_000_000, DEFAULT_POLICY.freshAboveTokens),
    answer_after_seconds: seconds(0, DEFAULT_POLICY.answerAfterMs),
    stuck_factor: number(0, 1000, DEFAULT_POLICY.stuckFactor),
    fallback: v.optional(names, ['claude', 'codex']),
  }),
  selection: section({
    switch_pct: number(1, 100, 95),
    weekly_reserve_pct: number(0, 99, 5),
    weekly_weight: number(0, 1000, DEFAULT_POLICY.weeklyWeight),
    max_workers_per_account: number(1, 1000, 3, true),
    max_depth: number(1, 100, 3, true),
    stale_after_seconds: seconds(1, DEFAULT_POLICY.staleAfterMs),
    extra_usage: flag(false),
  }),
  queue: section({
    max_milestones: number(1, 10_000, 20, true),
    max_failures: number(1, 100, 3, true),
    milestone_timeout_seconds: seconds(1, 3600 * SECOND),
    max_output_mb: number(1, 256, 64, true),
    approve_every_run: flag(false),
  }),
  sandbox: section({ allow_hosts: hosts, allow_write: places, deny_read: places }),
  auto: section({ providers: v.optional(names, ['claude', 'codex']), bypass: flag(false) }),
  poll: section({ interval_seconds: seconds(1, 300 * SECOND) }),
  daemon: section({ listen: v.optional(v.pipe(v.string(LOOPBACK), v.check(isLoopback, LOOPBACK)), '127.0.0.1:7379') }),
  providers: tables(
    name,
    table({
      binary: text(),
      models: tables(v.pipe(v.string(), v.regex(/^[0-3]$/, 'a tier from 0 to 3')), v.string('the name of a model')),
    }),
  ),
  accounts: tables(
    accountId,
    table({ reserve_pct: number(0, 99, 0), extra_usage: v.optional(v.boolean('true or false')) }),
  ),
  workspaces: tables(
    v.pipe(v.string(), v.regex(/^(~$|~?\/)/, FOLDER), v.regex(/^[^*]*$/, NO_PATTERN)),
    table({ accounts: v.array(accountId, 'a list of account ids') }),
  ),
  notify: section({ desktop: flag(true), command: v.optional(strings, []), url, heartbeat_url: url }),
  tools: tables(name, table({ command: v.pipe(strings, v.minLength(1, 'a program and its arguments')) })),
});

export type Config = v.InferOutput<typeof configSchema>;
