import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readUsage } from '../account/usage.ts';
import { utterances } from '../transcript.ts';
import { explain } from './screen.ts';
import { translator } from './translator.ts';

// The tapes are hooks, status lines and transcript records of Claude Code 2.1.358 against a stand-in server.
const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8');
const tape = (name) =>
  fixture(`${name}.jsonl`)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const play = (steps, into = translator()) =>
  steps.flatMap(({ at, event, payload, record }) =>
    event ? into.hook(event, payload, at) : into.transcript(record, at),
  );
const only = (signals, ...types) => signals.filter(({ type }) => types.includes(type));
const trace = (signals, ...types) =>
  only(signals, ...types)
    .map((s) => [s.type, s.by ?? s.cause ?? (s.agent && 'sub')].filter(Boolean).join(':'))
    .join(' ');
const percents = (signals) => only(signals, 'reading').map(({ windows }) => windows[0].usedPct);

test('follows a turn through Esc, a wake, /model, /clear and /exit', () => {
  const signals = play(tape('interrupt'));
  expect(trace(signals, 'conversation', 'prompt', 'interrupted', 'turn-end', 'quit')).toBe(
    'conversation prompt:user prompt:user interrupted prompt:vendor turn-end conversation quit',
  );
  // The launch's own model, opus[1m], is never reported in a hook's poorer spelling.
  expect(only(signals, 'intent').map(({ change }) => change)).toEqual([
    { permission: 'bypass', spelling: { mode: 'bypassPermissions' } },
    { tier: 2, spelling: { model: 'claude-sonnet-5-6' } },
  ]);
  expect(only(signals, 'context').map(({ tokens }) => tokens)).toEqual([1020, 1020, 1020, 0]);
  expect(percents(signals)).toEqual([1, 2, 3]);
});

test("counts a subagent's requests, and lists it at the end of the main turn", () => {
  const signals = play(tape('subagent'));
  expect(trace(signals, 'request')).toBe('request request request:sub request:sub request:sub request');
  const [{ agent }] = only(signals, 'subagent-start');
  expect(only(signals, 'turn-end').map(({ subagents }) => subagents)).toEqual([[agent], []]);
  const failure = tape('limit').find(({ event }) => event === 'StopFailure');
  expect(play([{ ...failure, payload: { ...failure.payload, agent_id: agent } }]).slice(1)).toEqual([
    { type: 'subagent-end', agent },
  ]);
});

test('names each failure, and takes none for an answer', () => {
  const signals = play(tape('errors'));
  expect(
    only(signals, 'turn-failed')
      .map(({ cause }) => cause)
      .join(' '),
  ).toBe('server history signed-out throttle throttle limit');
  expect(signals.at(-1)).toMatchObject({ scope: 1, resetsAt: 1798872009000 });
  expect(only(signals, 'answered', 'turn-end')).toEqual([]);
});

test("a model's cap stays a limit when the transcript is read ahead of the hooks", () => {
  const steps = tape('errors');
  const cap = steps.find(({ record }) => record?.quotaLimits);
  const [prompt, failure] = ['UserPromptSubmit', 'StopFailure'].map((name) =>
    steps.findLast(({ event }) => event === name),
  );
  expect(trace(play([prompt, cap, failure]), 'turn-failed')).toBe('turn-failed:limit');
  expect(play([cap, prompt, failure]).at(-1)).toMatchObject({ cause: 'limit', scope: 1 });
  expect(play([cap, { ...prompt, at: cap.at + 1000 }, failure]).at(-1)).toMatchObject({ cause: 'throttle' });
});

test('a spent window is a limit at once, and its record is history to a later start', () => {
  const steps = tape('limit');
  expect(only(play(steps), 'turn-failed')).toMatchObject([
    { cause: 'limit', scope: 'all' },
    { cause: 'limit', scope: 'all', resetsAt: 1798882806000 },
  ]);
  const start = { ...steps.find(({ event }) => event?.startsWith('SessionStart')), at: steps.at(-1).at + 1 };
  expect(only(play([start, ...steps.filter(({ record }) => record)]), 'turn-failed', 'answered')).toEqual([]);
});

test('a reading needs a new response, and is dated no later than that response can have been', () => {
  const tick = tape('limit').findLast(({ event }) => event === 'status');
  const later = (ms, change) => ({ ...tick, at: tick.at + ms, payload: { ...tick.payload, ...change } });
  const response = { cost: { total_api_duration_ms: 1e6 } };
  const reset = { rate_limits: { seven_day: tick.payload.rate_limits.seven_day } };
  expect(only(play([tick, later(1000), later(2000, reset)]), 'reading')).toEqual([]);
  expect(percents(play([tick, later(1000, response), later(2000, response)]))).toEqual([100]);
  expect(play([tick, later(3_600_000, response)]).at(-1).windows[0].observedAt).toBe(tick.at);
});

test("reports a permission prompt, the CLI's default model, and a mode that the transcript narrows", () => {
  const signals = play(tape('permission'));
  expect(only(signals, 'ask')).toMatchObject([{ kind: 'permission', about: 'permission to use Bash' }]);
  expect(only(signals, 'model')).toMatchObject([{ name: 'claude-opus-5-6', tier: 1 }]);
  expect(
    only(signals, 'intent').filter(({ change }) => 'tier' in change),
    'a default is no choice',
  ).toEqual([]);
  const mode = (permissionMode) => ({ at: 0, record: { type: 'permission-mode', permissionMode } });
  const prompt = tape('permission').find(({ event }) => event === 'UserPromptSubmit');
  const changes = only(play([prompt, mode('bypassPermissions'), mode('plan')]), 'intent');
  expect(changes.map(({ change }) => change.permission)).toEqual(['ask', 'read-only']);
});

test("utterances are the user's and the agent's words alone", () => {
  expect(
    tape('interrupt')
      .flatMap(({ record }) => utterances(record))
      .map(({ by, text }) => `${by} ${text}`),
  ).toEqual([
    'user Do the work.',
    'tool-call Bash: sleep 1',
    'user And tidy up.',
    'tool-call Bash: sleep 30',
    'agent ok',
    'user /model sonnet',
    'user /clear',
  ]);
  expect(tape('errors').flatMap(({ record }) => utterances(record))).toEqual([{ by: 'user', text: 'Go.' }]);
});

test('usage has a window per limit, and stale or null figures are unknown', () => {
  const stdout = fixture('usage.jsonl');
  expect(readUsage(stdout, 7)).toMatchObject({
    canBill: false,
    windows: [
      { key: 'five_hour', span: 'short', scope: 'all', usedPct: 42, observedAt: 7 },
      { key: 'weekly', span: 'weekly', scope: 'all' },
      { key: 'weekly:fable', scope: 0, usedPct: 63 },
    ],
  });
  expect(readUsage(stdout.replace('"limits"', '"gone"'), 7)).toBeUndefined();
  expect(readUsage(stdout.replaceAll(/"percent":\d+/g, '"percent":null'), 7)).toBeUndefined();
});

test('a dialog is explained only while it is open', () => {
  const screen = fixture('permission-screen.txt');
  expect(explain(screen)?.kind).toBe('permission');
  expect(explain(`${screen}\n────────\n❯ 1. a draft\n────────\n  Continuing shortly · esc to cancel\n`)).toBeNull();
});

test('any value in any field of a payload or record is survived', () => {
  const steps = ['interrupt', 'subagent', 'errors'].flatMap(tape);
  const damage = (value, [pick, ...picks], junk) => {
    const keys = value && typeof value === 'object' ? Object.keys(value) : [];
    if (pick === undefined || keys.length === 0) return junk;
    const key = keys[pick % keys.length];
    return Object.assign(structuredClone(value), { [key]: damage(value[key], picks, junk) });
  };
  fc.assert(
    fc.property(
      fc.constantFrom(...steps),
      fc.array(fc.nat(), { maxLength: 4 }),
      fc.jsonValue(),
      (step, picks, junk) => {
        const broken = damage(step.payload ?? step.record, picks, junk);
        const signals = play([{ ...step, payload: broken, record: broken }]);
        for (const { tokens } of only(signals, 'context')) expect(tokens).toBeTypeOf('number');
        for (const { text } of [...only(signals, 'prompt'), ...utterances(broken)]) expect(text).toBeTypeOf('string');
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
});
