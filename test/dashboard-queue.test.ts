/** The dashboard's queue, batches and accounts, on a stub CLI. */
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { NO_INTENT } from '@aiq/core/intent';
import { newTask } from '@aiq/core/task/state';
import { HOUR } from '@aiq/core/time';
import { write } from '@aiq/rehearsal/files';
import { openDatabase } from '@aiq/store/database';
import { writeMeta } from '@aiq/store/meta';
import { pathsFor } from '@aiq/store/paths';
import { logFile } from '@aiq/store/task-files';
import { insertTask } from '@aiq/store/tasks';
import { afterAll, afterEach, expect } from 'vitest';
import { launchBrowser, signedInPage } from './support/browser.ts';
import { addTask, commitSources, resultOf, showTask } from './support/queue.ts';
import { madeUpBatch } from './support/staged-batch.ts';
import { stageNight } from './support/staged-night.ts';
import { test } from './support/test.ts';

const STUB = join(import.meta.dirname, 'support/headless-claude.sh');
const ASKS = JSON.stringify(resultOf('blocked', 'Half done.', 'Which database?'));
/** It asks about a goal or an item with "ask" in it until it is told "Postgres", and waits while there is a file `hold`. */
const AGENT = `#!/bin/sh
prompt=$(cat)
while [ -e "\${0%/*}/hold" ]; do sleep 0.1; done
echo ported > "\${AIQ_ITEM:-made.txt}"
case $prompt in
  *Postgres*) ;;
  *'<<'*ask*'>>'*) exec echo '${ASKS}' ;;
esac
echo '${JSON.stringify(resultOf('complete', 'Ported.'))}'
`;

test.override({ sample: false });
const browser = await launchBrowser();
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
afterAll(() => browser.close());

async function signedIn(w) {
  const user = await signedInPage(browser, w, { viewport: { width: 1000, height: 600 }, deviceScaleFactor: 0.5 });
  return { ...user, region: (name) => user.page.getByRole('region', { name, exact: true }) };
}

function useStub(w): void {
  w.env.STUB_AGENT = write(join(w.root, 'agent'), AGENT, 0o755);
  w.configure(
    `[daemon]\nlisten = "127.0.0.1:0"\n[auto]\nproviders = ["claude"]\n[providers.claude]\nbinary = "${STUB}"\n`,
  );
}

/** `files` steer the stub. */
async function addStubAccount(w, name: string, files: Record<string, string> = {}): Promise<void> {
  for (const [file, text] of Object.entries({ 'signed-in': '', ...files }))
    write(join(w.data, 'claude', name, file), text);
  await w.ok(['account', 'add', 'claude', name]);
}

test('adds an account in the terminal, and signs it in again, polls, disables and enables it', async ({ w }) => {
  useStub(w);
  const { page, faults, see, press, go, region } = await signedIn(w);
  const home = join(w.data, 'claude/work');
  const account = async () => (await w.json('account', 'list'))[0];
  async function paste(code: string): Promise<void> {
    await see('paste the code', page.locator('.xterm-rows'));
    await page.keyboard.type(`${code}\n`);
  }
  await go('Add account');
  await page.getByLabel('Name').fill('--current');
  await press('Add the account');
  await see('cannot name an account', page.locator('.xterm-rows'));
  await see('The command failed.');
  expect(await page.getByLabel('Name').inputValue()).toBe('--current');
  await page.getByLabel('Name').fill('work');
  await press('Add the account');
  const link = page.getByRole('link', { name: 'Open sign-in.example' });
  expect(await link.getAttribute('href')).toBe('https://sign-in.example/start?state=1');
  await paste('right-code');
  await see('The command has finished.');
  await go(/claude\/work.*ready/);
  await see('work@example.com');

  write(join(home, 'used'), '57\n');
  await press('Poll');
  await see('57% used');
  await press('Disable');
  await see('disabled', region('Accounts'));
  expect(await account()).toMatchObject({ enabled: false });
  await press('Enable');
  await see('ready', region('Accounts'));

  rmSync(join(home, 'signed-in'));
  await press('Poll');
  await go('Overview');
  await go('Sign in', region('Needs you'));
  await press('Start the sign-in');
  await link.waitFor();
  const isSigningIn = () => w.processes().some(({ command }) => command.includes('login'));
  expect(isSigningIn()).toBe(true);
  await go('Overview');
  await w.until('the end of a sign-in that was left', () => !isSigningIn());
  await go('Sign in', region('Needs you'));
  await press('Start the sign-in');
  await paste('right-code');
  await see('ready', region('Accounts'));
  expect(await account()).toMatchObject({ id: 'claude/work', enabled: true, login: 'ok' });
  expect(faults).toEqual([]);
});

test('a task says why it is not on the first account, keeps its question and its log, and is undone', async ({ w }) => {
  useStub(w);
  await addStubAccount(w, 'paid', { paid: '', used: '0\n' });
  await addStubAccount(w, 'plain', { used: '70\n' });
  const { page, faults, see, press, go, region } = await signedIn(w);
  await see('can bill', page.getByRole('link', { name: /^1 ?claude\/paid/ }));
  expect(await page.getByText('can bill').count()).toBe(1);

  await go('Add task');
  await page.getByLabel('Goal').fill('Port it, and <<ask>> first.');
  await page.getByLabel('Folder').fill(w.workspace);
  await page.getByLabel('Model tier').selectOption('2');
  await page.getByLabel('Effort').selectOption('3');
  await page.getByLabel('Permissions').selectOption('yolo');
  await page.getByLabel('Priority').fill('7');
  await page.getByLabel('Most milestones').fill('9');
  await go('Accounts');
  await see('so a task passes it over');
  await go('Overview');
  await go('Add task');
  await press('Add to the queue');
  await see('Passed over claude/paid: a run there needs your approval, as it has paid usage switched on');
  const { id, ...task } = await showTask(w, '.');
  expect(task).toMatchObject({ goal: 'Port it, and <<ask>> first.', priority: 7, max_milestones: 9, yolo: true });

  await page.getByLabel('Your answer').fill('Use Postgres.');
  await go('Overview');
  await press('Answer', region('Needs you'));
  await go(/Port it/);
  await see('done', region('Task'));
  await see('Question: Which database?');
  await see('You answered: Use Postgres.');
  expect(readFileSync(join(w.data, 'claude/plain/runs'), 'utf8')).toMatch(/--model[ =]sonnet.*--effort[ =]high/);
  expect(await w.ok(['queue', 'show', id])).toMatch(/passed over claude\/paid.*Which database\?.*Use Postgres/s);

  const made = join(w.workspace, 'made.txt');
  expect(existsSync(made)).toBe(true);
  await go('Undo');
  await press('Undo to here', page.getByRole('listitem').filter({ hasText: /^1\. start/ }));
  await press('Undo to here', page.getByRole('dialog'));
  await see('The workspace is back at restore point 1');
  expect(existsSync(made)).toBe(false);

  const hold = write(join(w.root, 'hold'), '');
  await press('Retry');
  await see('Milestone 3 on claude/plain is running');
  const addLines = (name: string) =>
    appendFileSync(
      logFile(pathsFor(w.env), id),
      Array.from({ length: 2500 }, (_, n) => `${name} ${n} ${'.'.repeat(30)}\n`).join(''),
    );
  addLines('early');
  await go('Log');
  const log = page.getByRole('log');
  await see('early 2499', log);
  const inView = () =>
    log.evaluate((box) => ({
      top: box.scrollTop,
      start: box.textContent.slice(0, 80),
      below: box.scrollHeight - box.scrollTop - box.clientHeight,
    }));
  await log.evaluate((box) => box.scrollTo(0, 500));
  const { top, start } = await inView();
  for (const name of ['later', 'latest']) addLines(name);
  await see('latest 2499', log);
  expect(await inView()).toMatchObject({ top, start });
  await press('Go to the end');
  addLines('last');
  await see(/last 2499/, log);
  await w.until('a log that follows', async () => (await inView()).below < 2);
  expect((await inView()).start).not.toBe(start);

  await press('Finish and pause');
  await see('The task pauses after it.');
  rmSync(hold);
  await see('done', region('Task'));
  expect(faults).toEqual([]);
});

test('a double click approves one run, and pauses or resumes once', async ({ w }) => {
  useStub(w);
  await addStubAccount(w, 'paid', { paid: '' });
  const ids = [await addTask(w, 'First.'), await addTask(w, 'Second.', '--dir', w.useWorkspace('other'))];
  const { page, faults, see, go, region } = await signedIn(w);
  // The page's clock moves only when told to, so the clicks are 400 ms apart however slow the machine is.
  await page.clock.pauseAt(Date.now() + HOUR);
  await page.reload();
  const sent = [];
  page.on('request', (request) => sent.push(...(/do\/queue\.(\w+)/.exec(request.url())?.slice(1) ?? [])));
  /** Gives the label of the button that got the second click. */
  async function clickTwice(name: string, replaced: () => Promise<unknown>): Promise<string> {
    await page.clock.runFor(1000);
    const box = await page.getByRole('button', { name, exact: true, disabled: false }).first().boundingBox();
    const at = [box.x + box.width - 8, box.y + box.height / 2];
    await page.mouse.click(...at);
    await replaced();
    await page.clock.runFor(400);
    await page.mouse.click(...at);
    return page.evaluate((at) => document.elementFromPoint(...at).textContent, at);
  }
  const second = page.getByRole('button', { name: 'Approve once' }).nth(1);
  await second.waitFor();
  expect(await clickTwice('Approve once', () => second.waitFor({ state: 'detached' }))).toBe('Approve once');
  await go(/Second/);
  await region('Task').waitFor();
  expect(await clickTwice('Pause', () => see('paused', region('Task')))).toBe('Resume');
  expect(await clickTwice('Resume', () => see('needs approval', region('Task')))).toBe('Pause');
  const commandsOf = async (id) => (await showTask(w, id)).commands.map(({ command }) => command);
  expect(await Promise.all(ids.map(commandsOf))).toEqual([['approve'], ['pause', 'resume']]);
  expect(sent).toEqual(['approve', 'pause', 'resume']);
  expect(faults).toEqual([]);
});

test('starts a batch, shows its slots and items, and answers the one that is parked', async ({ w }) => {
  useStub(w);
  commitSources(w, 2);
  write(join(w.workspace, 'draft.md'), 'mine\n');
  await addStubAccount(w, 'a');
  const hold = write(join(w.root, 'hold'), '');
  const { page, faults, see, press, go, region } = await signedIn(w);
  await go('Add task');
  await press('Batch');
  await page.getByLabel('Goal').fill('Port <<{item}>>.');
  await page.getByLabel('Folder').fill(w.workspace);
  // The text of the last item is the number of the one that asks.
  await page.getByLabel('Command that prints').fill('git ls-files src; echo ask.js; echo 3');
  await page.getByLabel('Must pass on the branch').fill('test -e README.md');
  await page.getByLabel('Run once in each').fill('touch prepared');
  await page.getByLabel('Items at once').fill('2');
  await go('Overview');
  await go('Add task');
  await press('Add to the queue');
  await see('Your uncommitted work is not included: draft.md');
  await see('2 running', region('Progress'));
  await go('Overview');
  for (const slot of [1, 2])
    await page.locator(`.as-working[title*="Slot ${slot}: item ${slot} on claude/a."][title*="to now"]`).waitFor();

  rmSync(hold);
  await go('See why', region('Needs you'));
  await see('3 landed', region('Progress'));
  await see(/items an hour/);
  await go(/^3 ?ask\.js/);
  const item = region('Item');
  await see('Question: Which database?', item);
  await see('working on ask.js', item);
  await see(/show refs\/aiq-batch\/\w+\/3/, item);
  await item.getByLabel('Your answer').fill('Use Postgres.');
  await press('Answer', item);
  await see('done', region('Batch'));
  await see('You answered: Use Postgres.', item);
  const { items, batch, branch } = await showTask(w, '.');
  expect(batch).toMatchObject({ jobs: 2, keep: 'test -e README.md', setup: 'touch prepared' });
  await see(`show ${items[2].commit.slice(0, 12)}`, item);
  await see(`merge ${branch}`);
  await go('Timeline');
  await w.until(
    'five runs that have ended',
    async () => (await page.locator('.stretch.as-working:not([title*="to now"])').count()) === 5,
  );

  await w.ok(['queue', 'pause']);
  await go('Add task');
  await press('Batch from a plan');
  await page.getByLabel('Goal').fill('Do {item}.');
  await page.getByLabel('Folder').fill(w.workspace);
  await page.getByLabel('Plan in Markdown').fill('- [x] Read\n- [ ] Parse\n- [ ] Write');
  await press('Add to the queue');
  await see('2 waiting', region('Progress'));
  await press('Cancel batch');
  await press('Cancel batch', page.getByRole('dialog'));
  await see('cancelled', region('Batch'));
  await press('Retry');
  await see('The queue is paused.', region('Batch'));
  expect(faults).toEqual([]);
});

test('draws an outage as such, a batch of 10,000 items with few elements, and an old task', async ({ w }) => {
  await stageNight(w);
  const db = openDatabase(pathsFor(w.env));
  const [id, now] = ['b47c1000', Date.now()];
  const accounts = ['claude/work', 'codex/team'];
  db.transaction(() => madeUpBatch(w, db, { id, total: 10_000, through: 6000, hours: 6, jobs: 8, accounts }));
  for (let n = 0; n <= 20; n++) {
    const task = newTask({ id: `01d${n}`, workspace: w.workspace, tools: [], until: null, intent: NO_INTENT }, 0);
    insertTask(db, {
      goal: `Old goal ${n}.`,
      task: { ...task, end: { kind: 'done', at: Date.now() - (30 + n) * HOUR } },
    });
  }
  writeMeta(db, 'downtime', [[now - 1.5 * HOUR, now - HOUR]]);
  db.close();
  const { page, faults, see, press, go, region } = await signedIn(w);
  await see('aiq was down', page.locator('.legend'));
  const workInOutage = () =>
    page.evaluate(() => {
      const boxes = (kind) =>
        [...document.querySelectorAll(`.stretch.as-${kind}`)].map((bar) => bar.getBoundingClientRect());
      const { left, right } = boxes('down').sort((a, b) => b.width - a.width)[0];
      return boxes('working').filter((bar) => bar.left < right - 4 && bar.right > left + 4).length;
    });
  expect(await workInOutage()).toBe(0);
  for (const name of ['billing', 'search', 'importers'])
    expect(await page.locator(`.as-down[title^="${name}:"]`).count(), name).toBeGreaterThan(0);
  await go(/^billing/, region('Sessions'));
  await region('Session').waitFor();
  await see('aiq was down', region('Timeline'));
  expect(await workInOutage()).toBe(0);

  await go('Queue');
  await go(/Port \{item\}/);
  // The half hour of the outage is no part of the six that it has worked.
  await see(/109\d items an hour/);
  await see(/^about .*, in /);
  await see('99 parked items, page 1 of 2');
  await press('Next');
  await see('format-5995.js');
  await press('99 parked');
  await page.getByLabel('Find an item').fill('FORMAT-9999');
  await see('1 item');
  expect(await page.locator('*').count()).toBeLessThan(1000);
  const grid = page.getByRole('img', { name: 'The items by state' });
  const columns = Number((await grid.locator('svg').getAttribute('viewBox')).split(' ')[2]);
  const cell = (await grid.boundingBox()).width / columns;
  await grid.click({ position: { x: 16.5 * cell, y: 2.5 * cell } });
  await see(`src/import/format-${2 * columns + 17}.js`, region('Item'));
  await go('Timeline');
  await page.locator('.stretch').first().waitFor();
  expect(await page.locator('.stretch').count()).toBeLessThan(300);

  await press('Show older');
  await go(/Old goal 20/);
  await see('Old goal 20.', region('Task'));
  expect(faults).toEqual([]);
});
