import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { failureOf } from '../failure.ts';
import { fixture, put, scratch, tape } from '../fixtures/support.ts';
import { explain } from './dialogs.ts';
import { conversations, utterances } from './history.ts';
import { createTranslator } from './translator.ts';

const play = (steps, translator = createTranslator()) =>
  steps.flatMap(({ event, payload, record }) =>
    event ? translator.hook(event, payload, 1) : translator.transcript(record, 1),
  );
const only = (signals, type) => signals.filter((signal) => signal.type === type);
const outline = (signals) =>
  signals
    .map(({ type }) => type)
    .filter((type) => !['context', 'reading', 'intent', 'model', 'recorded'].includes(type))
    .join(' ');
const records = (name, type) => tape(name).filter(({ record }) => (record?.payload.type ?? record?.type) === type);
const hook = (name, event) => tape(name).find((step) => step.event === event);
const changed = (step, fields) =>
  step.event
    ? { ...step, payload: { ...step.payload, ...fields } }
    : { record: { ...step.record, payload: { ...step.record.payload, ...fields } } };

test.each([
  ['turn', 'conversation prompt request answered tool-start called tool-end request answered turn-end'],
  ['interrupted', 'conversation prompt request answered tool-start interrupted'],
  ['approval', 'conversation prompt request answered tool-start ask called tool-end request answered turn-end'],
  ['goal-to-limit', 'conversation request answered turn-end request answered turn-end request turn-failed'],
  ['signed-out', 'conversation prompt request turn-failed quit'],
])('the signals of %s', (name, expected) => expect(outline(play(tape(name)))).toBe(expected));

test.each([
  ['throttled', 'throttle'],
  ['history-refused', 'history'],
  ['signed-out', 'signed-out'],
])('%s fails the turn as %s', (name, cause) => {
  expect(only(play(tape(name)), 'turn-failed')).toEqual([{ type: 'turn-failed', cause, detail: expect.any(String) }]);
});

test.each([
  ['', 'internal_server_error', 'server'],
  ['', { response_stream_disconnected: { http_status_code: null } }, 'server'],
  ['unexpected status 503 Service Unavailable: acct-secret', 'other', 'server'],
  ['acct-secret', { http_connection_failed: { http_status_code: 403 } }, 'other'],
  ['acct-secret', 'context_window_exceeded', 'history'],
])('%j with %j is %s, and is not quoted', (message, info, cause) => {
  expect(failureOf(message, info)).toEqual({ cause, detail: expect.not.stringContaining('secret') });
});

test('a limit names its reset, and the refusal repeats no reading', () => {
  const signals = play(tape('goal-to-limit'));
  const readings = only(signals, 'reading');
  expect(readings.map(({ windows }) => windows[0].usedPct)).toEqual([99, 100]);
  expect(signals.at(-1)).toMatchObject({ cause: 'limit', scope: 'all', resetsAt: readings[1].windows[0].resetsAt });
});

test("a reading is dated by its response, and a model's own cap has that model's scope", () => {
  const [response] = records('turn', 'token_usage_record');
  expect(only(play(tape('turn')), 'reading')[0]).toMatchObject({
    canBill: false,
    windows: [{ key: 'five_hour', observedAt: Date.parse(response.record.timestamp) }, { key: 'weekly' }],
  });
  const primary = { used_percent: 100, window_minutes: 10080, resets_at: 9 };
  const capped = changed(records('turn', 'token_count')[0], { rate_limits: { limit_id: 'x', primary } });
  const signals = play([...records('turn', 'turn_context'), capped, records('goal-to-limit', 'task_complete').at(-1)]);
  expect(only(signals, 'reading')[0].windows).toMatchObject([{ key: 'weekly:x', span: 'weekly', scope: 'other' }]);
  expect(signals.at(-1)).toMatchObject({ scope: 3, resetsAt: 9000 });
});

test('the intent is reported in the parts that changed', () => {
  const [context] = records('turn', 'turn_context');
  const narrower = changed(context, { sandbox_policy: { type: 'read-only' } });
  const changes = play([context, context, narrower]).map(({ change }) => change);
  expect(changes).toMatchObject([{ permission: 'bypass' }, { permission: 'read-only' }]);
  expect(changes.flatMap(Object.keys), "Codex's defaults are no choice").not.toContain('tier');
});

test('settings that change between turns are reported at once', () => {
  const [context] = records('turn', 'turn_context');
  const applied = (settings) => {
    const thread_settings = { model: 'gpt-6-luna', reasoning_effort: 'max', approval_policy: 'never', ...settings };
    return { record: { type: 'event_msg', payload: { type: 'thread_settings_applied', thread_settings } } };
  };
  const narrowed = applied({ approval_policy: 'on-request', active_permission_profile: { id: ':workspace' } });
  const [, first, second] = play([context, narrowed, applied({ model: 'gpt-6-sol' })]).map(({ change }) => change);
  expect([first.permission, second]).toEqual(['guarded', { tier: 1, spelling: { model: 'gpt-6-sol' } }]);
});

test('a request that a model reviews is no dialog', () => {
  const context = changed(records('approval', 'turn_context')[0], { approvals_reviewer: 'auto_review' });
  expect(only(play([context, hook('approval', 'PermissionRequest')]), 'dialog')).toEqual([]);
});

test("a subagent's own rollout gives its quota and its failure, but not what it inherited", () => {
  const [first, second] = records('turn', 'token_count').map(({ record }) => `${JSON.stringify(record)}\n`);
  const path = put(join(scratch(), 'rollout.jsonl'), first);
  const step = tape('subagent').find(({ event, payload }) => event === 'PreModelRequest' && payload.agent_id);
  const request = changed(step, { transcript_path: path });
  const agent = step.payload.agent_id;
  const translator = createTranslator();
  expect(outline(play([request], translator))).toBe('subagent-start request');
  appendFileSync(path, second.slice(0, 50));
  expect(play([request], translator)).toMatchObject([{ type: 'model' }, { type: 'request', agent }]);
  appendFileSync(path, second.slice(50));
  expect(play([request], translator)).toMatchObject([{ windows: [{ usedPct: 2 }, {}] }, {}, { type: 'request' }]);
  const failed = { ...changed(request, { status: 'failed' }), event: 'PostModelRequest' };
  expect(outline(play([failed, request], translator))).toBe('subagent-end subagent-start request');
  appendFileSync(path, `${JSON.stringify(records('interrupted', 'turn_aborted')[0].record)}\n`);
  expect(outline(play(records('turn', 'task_complete'), translator))).toBe('subagent-end turn-end');
  play([request], translator);
  appendFileSync(path, `${JSON.stringify(records('goal-to-limit', 'task_complete').at(-1).record)}\n`);
  expect(play(records('turn', 'task_complete'), translator)[0]).toEqual({ type: 'subagent-end', agent, refused: true });
});

test('only a new conversation replaces the current one, and the end of a replaced one is no quit', () => {
  const prompt = hook('signed-out', 'UserPromptSubmit');
  const side = { session_id: 's', transcript_path: put(join(scratch(), 's'), '{"payload":{"attached_thread":true}}') };
  const steps = [
    prompt,
    changed(prompt, side),
    changed(hook('signed-out', 'PreModelRequest'), side),
    changed(prompt, { session_id: 'title', transcript_path: null }),
    changed(prompt, { session_id: 'new' }),
    hook('signed-out', 'SessionEnd'),
  ];
  expect(outline(play(steps))).toBe('conversation prompt request conversation prompt');
});

test('a record or payload with any field spoiled throws nothing', () => {
  const steps = ['turn', 'goal-to-limit', 'subagent', 'throttled'].flatMap(tape);
  const translator = createTranslator();
  const spoil = (step, index, junk) => {
    const keys = Object.keys(step.payload ?? step.record.payload);
    const spoiled = changed(step, { [keys[index % keys.length]]: junk });
    const signals = play([spoiled, { event: step.event, payload: junk, record: junk }], translator);
    for (const { text } of [...only(signals, 'prompt'), ...utterances(spoiled.record)])
      expect(text).toBeTypeOf('string');
  };
  fc.assert(fc.property(fc.constantFrom(...steps), fc.nat(), fc.jsonValue(), spoil), { seed: 1, numRuns: 2000 });
});

test('a transcript gives what was said once, without what Codex adds', () => {
  const said = (name) => tape(name).flatMap(({ record }) => utterances(record));
  expect(said('turn')).toEqual([
    { by: 'user', text: '-build it' },
    { by: 'tool-call', text: expect.stringContaining('echo built') },
    { by: 'agent', text: 'Done.' },
  ]);
  expect(said('goal-to-limit').filter(({ by }) => by === 'user')).toEqual([{ by: 'user', text: 'keep going' }]);
});

test("past conversations are the user's own in that folder", async () => {
  const dir = scratch();
  const save = (id, fields) => {
    const { record } = changed(records('turn', 'session_meta')[0], { id, cwd: dir, ...fields });
    put(join(dir, `sessions/2027/01/02/${id}.jsonl`), `${JSON.stringify(record)}\n`);
  };
  save('mine', {});
  save('elsewhere', { cwd: '/' });
  save('worker', { source: 'exec' });
  save('subagent', { thread_source: 'subagent' });
  put(join(dir, 'sessions/torn.jsonl'), '{"ty');
  expect(await conversations({ dir, shared: dir, implicit: true }, dir)).toMatchObject([{ id: 'mine' }]);
});

test('a screen is explained only where it shows a menu', () => {
  const kinds = ['approval', 'trust', 'hooks', 'idle'].map((name) => explain(fixture(`screen-${name}.txt`))?.kind);
  expect(kinds).toEqual(['permission', 'start-up', 'start-up', undefined]);
  expect(explain(`• Hooks need review\n${fixture('screen-idle.txt')}`)).toBeNull();
});
