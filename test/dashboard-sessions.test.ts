import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NO_INTENT } from '@aiq/core/intent';
import { notePath } from '@aiq/core/note';
import { NO_OUTLOOK } from '@aiq/core/session/state';
import { newTask } from '@aiq/core/task/state';
import { HOUR } from '@aiq/core/time';
import { write } from '@aiq/rehearsal/files';
import { openDatabase } from '@aiq/store/database';
import { addEntry } from '@aiq/store/history';
import { pathsFor } from '@aiq/store/paths';
import { sessionById, sessionSpec } from '@aiq/store/sessions';
import { insertTask } from '@aiq/store/tasks';
import { afterAll, afterEach, expect, onTestFinished } from 'vitest';
import { launchBrowser, signedInPage } from './support/browser.ts';
import { fakeLaunches, useFakeClaude } from './support/fake-claude.ts';
import { madeUpAccount, madeUpSession } from './support/month.ts';
import { test } from './support/test.ts';

const SECRET = 'A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8';
const TOKEN = `ghp_${SECRET}`;

const browser = await launchBrowser();
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
afterAll(() => browser.close());

function databaseOf(w) {
  const db = openDatabase(pathsFor(w.env));
  onTestFinished(() => db.close());
  return db;
}

/** Returns a function that gives all that the daemon has sent to the page since. */
function overhear(page) {
  const heard = [];
  const textOf = async (request) => (await request.response()).text();
  page.on(
    'requestfinished',
    (request) => request.url().includes('/api/') && heard.push(textOf(request).catch(() => '')),
  );
  page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => heard.push(String(payload))));
  return async () => (await Promise.all(heard)).join('\n');
}

test('starts a session, steers it, follows its work and undoes it', async ({ w }) => {
  useFakeClaude(w);
  write(join(w.workspace, 'tests/sum.test.js'), 'expect(sum).toBe(2);\n');
  w.git('add', '.');
  w.git('commit', '-qm', 'Test the sum');
  await w.addAccount('claude/a');
  const { page, faults, see, press, go } = await signedInPage(browser, w);
  const heard = overhear(page);
  const db = databaseOf(w);
  const header = page.getByRole('region', { name: 'Session', exact: true });
  const folder = page.getByRole('combobox', { name: 'Folder' });

  await go('Sessions');
  await go('Start session');
  const load = (buffer) => page.getByLabel('from a file').setInputFiles({ name: 'a.md', mimeType: '', buffer });
  await load(Buffer.from('Deploy', 'utf16le'));
  await see('a.md is not UTF-8 text');
  await load(Buffer.from(`\uFEFFDeploy with ${TOKEN}`));
  await page.waitForFunction((text) => document.querySelector('textarea').value === text, `Deploy with ${TOKEN}`);
  await page.getByLabel('Done when').fill(`false ${TOKEN}`);
  await page.getByRole('combobox', { name: 'Provider' }).selectOption('claude');
  await page.getByLabel('Permissions').selectOption('yolo');
  await page.getByLabel('Model tier').selectOption('0');
  await page.getByLabel('Arguments').fill(`--append-system-prompt 'Be brief; $(touch pwned)'`);
  await page.getByLabel('Have a second agent').check();
  await page.getByLabel('Stop by').fill('soonish');
  await folder.fill('~/nowhere');
  await go('Accounts');
  await page.goBack();
  await press('Start');
  await see('The stop time cannot be "soonish"');
  await page.getByLabel('Stop by').fill('+6h');
  await press('Start');
  await see(`There is no folder ${w.home}/nowhere.`);
  await folder.fill(w.workspace);
  await press('Start');
  await see('Deploy with [redacted]', header);
  await see('It has no other account to move to', header);
  await see('not checked', header);
  const [launch] = await fakeLaunches(w, 'a', 1);
  const { id } = await w.session();
  const state = () => sessionById(db, id).state;
  expect(sessionSpec(db, id)).toMatchObject({
    task: `Deploy with ${TOKEN}`,
    args: { claude: ['--append-system-prompt', 'Be brief; $(touch pwned)'] },
  });
  expect(state().settings).toMatchObject({
    until: `false ${TOKEN}`,
    review: true,
    intent: { tier: 0, permission: 'bypass' },
  });
  expect(Math.round((state().settings.stopAt - state().createdAt) / HOUR)).toBe(6);

  await go('Sessions');
  await go('Start session');
  await folder.fill(w.workspace);
  await page.getByLabel('Permissions').selectOption('sandbox');
  await press('Start');
  await see('and is not in the sandbox');
  await page.goto(`${new URL(page.url()).origin}/#/sessions/${id}`);

  await page.getByLabel(/^A message/).fill('Half a thought');
  // The second click of a double click sends no form, so the text is still there further down.
  await page.getByRole('button', { name: 'Send' }).dispatchEvent('click', { detail: 2 });
  await go('Settings');
  await page.getByLabel('New check').fill('test -f finished');
  await press('Set check');
  await see('test -f finished', header);
  await press('Remove stop time');
  await see('The session has no stop time.');
  expect(state().settings).toMatchObject({ until: 'test -f finished', stopAt: null });

  function agentSays(text) {
    const message = { role: 'assistant', content: [{ type: 'text', text }] };
    const record = { type: 'assistant', timestamp: new Date().toISOString(), message, padding: ' '.repeat(4000) };
    appendFileSync(`${w.workspace}.conversation-${launch.pid}.jsonl`, `${JSON.stringify(record)}\n`);
  }
  for (let step = 1; step <= 310; step++) agentSays(`Step ${step}.`);
  await go('Conversation');
  await press('Show earlier');
  await see('Started on claude/a.');
  expect(await page.locator('.by-agent').count()).toBe(310);
  expect(await page.getByLabel(/^A message/).inputValue()).toBe('Half a thought');
  agentSays(`I will use ${TOKEN} now.`);
  await see('I will use [redacted] now.');

  // These change with no event, under a tab that is open.
  await go('Report');
  const worked = () => page.locator('dt:text-is("Worked") + dd').textContent();
  const atFirst = await worked();
  await w.until('a longer time worked', async () => (await worked()) !== atFirst, 120);
  await go('Notes');
  await see('No note yet.');
  write(notePath(w.workspace, state().launch.token), 'status: continue\n\nThe sum is next.');
  await see('The sum is next.');
  await go('Changes');
  await see('No file has changed.');
  write(join(w.workspace, 'a [new] file'), `key = ${TOKEN}\n`);
  write(join(w.workspace, 'tests/sum.test.js'), 'expect(true).toBe(true);\n');
  await see('-expect(sum).toBe(2);');
  expect(await page.locator('.file .path').allTextContents()).toEqual(['tests/sum.test.js', 'a [new] file']);
  await page.getByText('a [new] file').click();
  await see('+key = [redacted]');

  // Neither a click that follows at once nor the second of a slow double click reaches another button.
  const asked = [];
  page.on('request', (request) => request.method() === 'POST' && asked.push(request.url().split('/').at(-1)));
  await header.locator('button[aria-disabled=false]', { hasText: 'Pause' }).evaluate((pause) => {
    pause.click();
    pause.previousElementSibling.click();
  });
  const resume = header.getByRole('button', { name: 'Resume', disabled: false });
  await resume.dispatchEvent('click', { detail: 2 });
  await see('paused', header);
  await press('Resume');
  await see('working', header);
  expect(asked).toEqual(['long.pause', 'long.resume']);

  await page.route('**/long.drain', (route) =>
    route.continue({ postData: { ...route.request().postDataJSON(), launch: 0 } }),
  );
  await press('Drain');
  await see('has already moved');
  expect(state().route.draining).toBe(false);

  await w.ok(['daemon', 'stop']);
  await press('Pause');
  await see('The daemon does not answer', header);
  await w.ok(['daemon', 'start']);
  await header.getByText('The daemon does not answer').waitFor({ state: 'detached' });

  await press('Stop');
  await press('Stop', page.getByRole('dialog'));
  const points = page.getByRole('region', { name: 'Restore points' });
  await see(/^\d\. end/, points);
  await press('Undo to here', points.getByRole('listitem').first());
  await press('Undo to here', page.getByRole('dialog'));
  await see('The workspace is back at restore point 1 (start).');
  expect(existsSync(join(w.workspace, 'a [new] file'))).toBe(false);
  expect(readFileSync(join(w.workspace, 'tests/sum.test.js'), 'utf8')).toContain('toBe(2)');
  await press('Resume');
  await fakeLaunches(w, 'a', 2);
  expect(state().endedAt).toBeNull();

  expect(await heard()).toContain('Deploy with [redacted]');
  expect(await heard()).not.toContain(SECRET);
  expect(faults).toEqual([]);
}, 360_000);

test('tells how each session stands or ended, however long ago, by the clock of the daemon', async ({ w }) => {
  w.env.TZ = 'Asia/Kolkata';
  w.configure('[daemon]\nlisten = "127.0.0.1:0"\n[poll]\ninterval_seconds = 86400\n[auto]\nbypass = true\n');
  // First, so that the daemon does not take up the sessions.
  await w.ok(['daemon', 'start']);
  const db = databaseOf(w);
  const [now, account] = [Date.now(), 'claude/a'];
  const stage = (id, folder, state, task = `Task of ${id}.`) =>
    madeUpSession(w, db, { id, folder, task, beats: [[40, 'working', account]], state });
  const ended = (hoursAgo, outcome = 'stopped') => ({ outcome, endedAt: now - hoursAgo * HOUR });
  const wait = { kind: 'quota', until: now + HOUR, account, why: 'at its limit', toKeepConversation: false };
  const verdict = { halt: { kind: 'done', reason: 'The check passed.' }, checkId: null };
  // The token lies across the end of what a list shows.
  const long = `${'word '.repeat(55)}${TOKEN} and more`;
  db.transaction(() => {
    const spent = (resetsInHours) => ({ usedPct: 100, resetsInHours });
    madeUpAccount(w, db, account, { five_hour: spent(1), weekly: spent(30) });
    stage('first', 'early', ended(1));
    stage('oldest', 'archive', ended(39));
    for (let n = 0; n < 21; n++) stage(`s${n}`, 'filler', ended(10 + n));
    stage('late', 'shop/api', ended(2, 'stop-time'));
    stage('finished', 'blog/api', { ...ended(3), verdict });
    stage('waits', 'billing', { outlook: { ...NO_OUTLOOK, wait }, createdAt: wait.until - 2 * HOUR }, long);
    addEntry(db, 'oldest', now, { type: 'declined', kind: 'question', about: 'an answer', detail: 'Drop the table?' });
    addEntry(db, 'oldest', now, { type: 'review', verdict: 'findings', account, findings: 'The index is missing.' });
    const start = {
      id: 't',
      workspace: w.workspace,
      tools: ['claude'],
      priority: 0,
      intent: NO_INTENT,
      maxMilestones: 1,
    };
    const task = newTask({ ...start, until: `deploy ${TOKEN}` }, now);
    insertTask(db, { goal: long, task: { ...task, paused: 'You paused it.' } });
  });
  const { page, faults, see, press, go } = await signedInPage(browser, w, { timezoneId: 'America/Los_Angeles' });
  const heard = overhear(page);
  await page.reload();
  const header = page.getByRole('region', { name: 'Session', exact: true });
  const clock = (at) => new Date(at).toLocaleTimeString('en-GB', { timeZone: w.env.TZ, timeStyle: 'short' });

  await see('Times in UTC+5:30');
  await go(/^billing/);
  await see(new RegExp(`Waiting until (\\w+ )?${clock(wait.until)}`), header);
  await see(clock(wait.until - 2 * HOUR), header.locator('.facts'));
  await go(account);
  await see('Its 5-hour and weekly windows are used up.');
  await page.goto(`${new URL(page.url()).origin}/#/queue/t`);
  await see('deploy [redacted]');

  await go('Sessions');
  await go('Start session');
  expect(await page.getByLabel('Permissions').locator('option').first().textContent()).toMatch(/^No checks/);
  await go('Sessions');
  await see('Task of first.');
  await go(/^shop\/api .* out of time/);
  await see('The session reached its stop time.', header);
  await go('Sessions');
  await go(/^blog\/api .* done/);
  await see('The check passed.', header);
  await go('Sessions');
  await press('Show older');
  await go(/^archive/);
  await see('Drop the table?', page.getByRole('region', { name: 'Decided without you' }));
  await see('The index is missing.', page.getByRole('region', { name: 'Review' }));

  await go('Queue');
  await go('Add task');
  await page.route('**/queue.add', (route) =>
    route.continue({ postData: { goal: 'Go.', dir: '~', maxMilestones: 0 } }),
  );
  await page.locator('form.fields').dispatchEvent('submit');
  await see('The limit of milestones must be a whole number from 1 to 10000.');
  expect(await heard()).toContain('word [redacted] and more');
  expect(await heard()).not.toContain(SECRET.slice(0, 8));
  expect(faults).toEqual([]);
});
