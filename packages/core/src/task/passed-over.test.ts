import { expect, test } from 'vitest';
import { account, NOW } from '../fixtures/accounts.ts';
import { NO_INTENT } from '../intent.ts';
import { DEFAULT_POLICY } from '../policy.ts';
import { newTask } from './state.ts';
import { stepTask } from './step.ts';

const FINE = { at: NOW, billing: null, fault: null, tier: null };

test.each([
  ['nothing', {}, null],
  ['paid usage', { north: { canBill: true } }, /needs your approval, as it has paid usage switched on/],
  ['a workspace rule', { world: { allowed: ['south1'] } }, /not allowed in this workspace/],
  ['a broken CLI', { world: { vetted: { north1: { ...FINE, fault: 'it is broken' }, south1: FINE } } }, /is broken/],
  ['the order of tools', { task: { ordered: true } }, /you named south before north/],
  ['a conversation', { task: { seat: { tool: 'south', account: 'south1' }, conversation: 'c' } }, /keeps its conv/],
  ['a stuck agent', { task: { stuck: { remedy: 'replace', tool: 'north' } } }, /was stuck/],
])('a milestone records that %s kept it off the first account', (_, { north, task, world }, reason) => {
  const start = { id: 't', workspace: '/w', tools: ['south', 'north'], until: null, intent: NO_INTENT };
  const { effects } = stepTask(
    { ...newTask(start, NOW), ...task },
    { type: 'tick' },
    {
      ...{ now: NOW, policy: DEFAULT_POLICY, rules: { cap: 3, weeklyReservePct: 0 }, workspaceExists: true },
      ...{ accounts: [account('north1', 0, north), account('south1', 60)], vetted: { north1: FINE, south1: FINE } },
      ...{ grants: [], allowed: null, ...world },
    },
  );
  expect(effects[0].entry).toMatchObject({
    account: reason ? 'south1' : 'north1',
    passedOver: reason ? [{ account: 'north1', reason: expect.stringMatching(reason) }] : [],
  });
});
