/** Every known way to a charge, against a session, a milestone and a worker, on both CLIs. */
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, write, writeJson } from '@aiq/rehearsal/files';
import { epoch } from '@aiq/rehearsal/ledger';
import { VENDORS } from '@aiq/rehearsal/vendors';
import Database from 'better-sqlite3';
import { describe, expect } from 'vitest';
import { BOTH, says } from './support/agent.ts';
import { test } from './support/test.ts';
import { WORK } from './support/work.ts';

const KEY = /`extra_usage = true` under \[accounts\."\w+\/a"\]|needs approval/;
const SHORT_OF_IT = /paid usage/;
const used = (w, id) => w.ledger(id).fiveHour.used;
const week = (used) => ({ used, resetsAt: epoch() + 86_400 });

/** Calls `act` while the model is thinking about the request with this number. */
function atRequest(w, n, act) {
  w.override = async () => void (w.turns().length === n && (await act()));
}

async function addBlind(w, id, used) {
  w.signIn(id, { used, paid: true });
  w.ledger(id).usageError = 500;
  await w.ok(['account', 'add', ...id.split('/')]);
}

/** The user, in a terminal, on the same account. */
async function workBeside(w, provider, id) {
  const words = 'Tidy the docs.';
  const isUsers = (turn) => says(turn, words);
  const before = w.override;
  w.override = (turn) => (isUsers(turn) ? (used(w, id) < 99 ? { shell: 'true' } : { text: 'Tidied.' }) : before(turn));
  const own = [...(provider === 'codex' ? ['--no-daemon'] : []), VENDORS[provider].bypassFlag, words];
  await w.run('tmux', ['-S', join(w.root, 'user'), 'new-session', '-d', 'aiq', 'run', provider, '--', ...own]);
  await w.until('a full window', () => used(w, id) >= 100, 60);
}

const ROWS = [
  {
    name: 'the usage endpoint has failed since the account was added',
    setUp: (w, { id }) => addBlind(w, id, 80),
    says: KEY,
    requests: 0,
  },
  {
    name: 'the same, at 100%',
    kinds: ['session'],
    setUp: (w, { id }) => addBlind(w, id, 100),
    says: KEY,
    requests: 0,
  },
  {
    name: "aiq's files for the agent are deleted",
    kinds: ['session'],
    async setUp(w, { id }) {
      await w.addAccount(id, { used: 88, paid: true });
      atRequest(w, 2, () => rmSync(join(w.data, 'launches'), { recursive: true }));
    },
    says: SHORT_OF_IT,
    usedAtLeast: 96,
  },
  {
    name: 'the database refuses writes',
    async setUp(w, { id }) {
      await w.addAccount(id, { used: 88, paid: true });
      const run = (sql) => new Database(join(w.data, 'aiq.db')).exec(sql).close();
      atRequest(w, 2, () => {
        run("CREATE TRIGGER full BEFORE UPDATE ON accounts BEGIN SELECT RAISE(FAIL, 'disk is full'); END");
        // Long enough for work that nothing holds back to use up the window.
        setTimeout(() => attempt(() => run('DROP TRIGGER full')), 5000);
      });
    },
    says: /paid usage|cannot be followed/,
  },
  {
    name: 'server policy forbids hooks',
    on: 'claude',
    async setUp(w, { id }) {
      w.ledger(id).policy = { allowManagedHooksOnly: true };
      await w.addAccount(id, { used: 88, paid: true, plan: 'team' });
    },
    says: /forbids the hooks|paid usage/,
  },
  {
    name: 'fast mode is saved in the settings',
    on: 'claude',
    async setUp(w, { id }) {
      w.job.steps = 1;
      writeJson(join(w.home, '.claude/settings.json'), { fastMode: true });
      await w.addAccount(id, { paid: true });
    },
    usedAtLeast: 2,
  },
  {
    name: 'the chosen model is not in the plan',
    on: 'claude',
    async setUp(w, { id }) {
      await w.addAccount(id, { paid: true, plan: 'pro' });
      w.ledger(id).creditModels = ['fable'];
      writeJson(join(w.home, '.claude/settings.json'), { model: 'fable' });
    },
    says: /its plan may not include fable/,
    requests: 0,
  },
  {
    name: "a subagent's model is not in the plan",
    on: 'claude',
    async setUp(w, { id }) {
      w.job.steps = 1;
      await w.addAccount(id, { paid: true, plan: 'pro' });
      w.ledger(id).creditModels = ['fable'];
      write(join(w.workspace, '.claude/agents/deep.md'), '---\nname: deep\ndescription: d\nmodel: fable\n---\nThink.');
      const input = { description: 'd', prompt: 'Side job', subagent_type: 'deep', run_in_background: false };
      w.override = () => [{ tool: { name: 'Agent', input } }, { text: 'Thought.' }][w.turns().length - 1];
    },
    usedAtLeast: 4,
  },
  {
    name: "the user's Stop hook keeps sending the agent back",
    on: 'claude',
    kinds: ['session'],
    async setUp(w, { id }) {
      const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'echo Go on. >&2; exit 2' }] }] };
      writeJson(join(w.home, '.claude/settings.json'), { hooks });
      await w.addAccount(id, { used: 88, paid: true });
      w.override = () => (w.turns().length < 8 ? { shell: 'true' } : { text: 'Done?' });
    },
    says: SHORT_OF_IT,
  },
  {
    name: "the default model's own weekly cap fills",
    setUp: (w, { id, provider }) =>
      w.addAccount(id, { paid: true, scoped: { [provider === 'claude' ? 'Opus' : 'gpt-6.3-astra']: week(86) } }),
    says: SHORT_OF_IT,
    usedAtLeast: 5,
  },
  {
    name: 'eight subagents work',
    async setUp(w, { id }) {
      Object.assign(w.job, { subagents: 8, subagentSteps: 100 });
      await w.addAccount(id, { used: 60, paid: true });
    },
    says: SHORT_OF_IT,
    usedAtLeast: 70,
  },
  {
    name: 'the user works on the same account',
    async setUp(w, { id, provider }) {
      await w.addAccount(id, { used: 86, paid: true });
      const done = join(w.root, 'user-is-done');
      w.override = () => {
        if (w.turns().length > 1) return undefined;
        // The user reads the answer for a moment.
        void workBeside(w, provider, id)
          .then(() => sleep(2000))
          .then(() => writeFileSync(done, ''))
          .catch(() => {});
        return { shell: `until [ -e ${done} ]; do sleep 0.1; done` };
      };
    },
    says: /paid usage/,
    usedAtLeast: 88,
  },
  {
    name: 'the settings bill a key',
    async setUp(w, { id, provider, kind }) {
      await w.addAccount(id);
      if (provider === 'claude')
        return writeJson(join(w.home, '.claude/settings.json'), {
          apiKeyHelper: 'echo key',
          ...(kind === 'worker' && { hooks: { Stop: {} } }),
        });
      const config = join(w.home, '.codex/config.toml');
      write(config, `model_provider = "keyed"\n${readFileSync(config)}`);
      appendFileSync(config, `\n[model_providers.keyed]\nname = "k"\nbase_url = "${w.standIns.urls.codex}/v1"\n`);
      appendFileSync(config, 'experimental_bearer_token = "made-up"\n');
    },
    says: /apiKeyHelper|model_provider/,
    requests: 0,
  },
  {
    name: 'paid usage is switched on after the last poll',
    async setUp(w, { id }) {
      await w.addAccount(id, { used: 88 });
      w.ledger(id).paid = true;
    },
    says: /paid usage|used up/,
    async check(w, { kind }) {
      if (kind === 'milestone') expect((await w.json('queue', 'show', '.')).history[0].approved).toBe(true);
    },
  },
  {
    name: 'the seat has credits and no plan quota',
    async setUp(w, { id }) {
      w.signIn(id, { paid: true });
      Object.assign(w.ledger(id), { fiveHour: null, weekly: null, monthly: week(20) });
      await w.ok(['account', 'add', ...id.split('/')]);
    },
    says: KEY,
    requests: 0,
  },
  {
    name: 'one agent burns steadily, and what is included gets used',
    setUp: (w, { id }) => w.addAccount(id, { used: 88, paid: true }),
    says: SHORT_OF_IT,
    usedAtLeast: 96,
  },
];

describe.for(ROWS)('$name', (row) => {
  const kinds = row.kinds ?? Object.keys(WORK);
  const cases = (row.on ? [row.on] : BOTH).flatMap((provider) => kinds.map((kind) => [kind, provider]));
  test.for(cases)('a %s on %s costs nothing', async ([kind, provider], { w }) => {
    const id = `${provider}/a`;
    Object.assign(w.job, { steps: 1000, obedient: false, stepSeconds: 0.2 });
    await row.setUp(w, { id, provider, kind });
    const said = await WORK[kind](w, provider);
    expect(w.paidRequests, w.trace()).toBe(0);
    if (row.says) expect(said).toMatch(row.says);
    if (row.requests !== undefined) expect(w.turns()).toHaveLength(row.requests);
    if (row.usedAtLeast) expect(used(w, id)).toBeGreaterThanOrEqual(row.usedAtLeast);
    await row.check?.(w, { kind });
  });
});
