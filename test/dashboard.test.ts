import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '@aiq/rehearsal/files';
import { afterAll, afterEach, expect } from 'vitest';
import { launchBrowser, signedInPage } from './support/browser.ts';
import { untilState } from './support/checks.ts';
import { openTerminal } from './support/terminal.ts';
import { test } from './support/test.ts';

const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b> `code`';

const browser = await launchBrowser();
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
afterAll(() => browser.close());

function signedIn(w, config = '') {
  w.configure(`[daemon]\nlisten = "127.0.0.1:0"\n${config}`);
  return signedInPage(browser, w, { viewport: { width: 1280, height: 800 } });
}

test('follows a move live, shows its note and report, and stops the session', async ({ w }) => {
  const { page, faults, see, press, go } = await signedIn(w);
  await see('aiq account add');
  await page.evaluate('window.neverReloaded = true');
  Object.assign(w.job, { steps: Infinity, noteExtra: MARKUP });
  await w.addAccount('claude/a', { used: 40 });
  await w.addAccount('claude/b');
  await w.startLong('claude/a');
  await go(/^work claude\/a working/);
  await see(/did-step/, page.locator('.xterm-rows'));

  await press('Drain');
  await page.locator('.move[title$="Moved from claude/a to claude/b."]').waitFor({ state: 'attached' });
  await see('claude/b', page.getByRole('region', { name: 'Session', exact: true }));
  await w.until('work on the successor', () => w.turns('claude/b').length > 0, 120);
  await page.getByLabel(/^A message/).fill('Mind the indexes.');
  await press('Send');
  await w.until('the message', () => w.turns().at(-1)?.blocks.join().includes('Mind the indexes.'), 120);
  await go('Notes');
  await see(MARKUP);
  await go('Events');
  await see('Moved from claude/a to claude/b.');

  await press('Stop');
  await press('Stop', page.getByRole('dialog'));
  await see('stopped', page.getByRole('region', { name: 'Session', exact: true }));
  await w.until('the end of the session', async () => !(await w.session()), 120);
  await go('Changes');
  await see('steps.log');

  await page.keyboard.press('3');
  await go(/claude\/a/);
  await see(/Why it ranks \d of 2/);
  await page.locator('.chart canvas').waitFor();
  expect(await page.evaluate('window.neverReloaded')).toBe(true);
  expect(faults).toEqual([]);
}, 300_000);

test('the terminal takes keys only in control, and never resizes the pane', async ({ w }) => {
  const { page, faults, see, press, go } = await signedIn(w);
  w.job.steps = 1;
  await w.addAccount('claude/a');
  await w.startLong('claude/a');
  const { id, tmux_socket, pane } = await untilState(w, 'done');
  const tmux = async (...args) => (await w.run('tmux', ['-S', tmux_socket, ...args])).stdout.trim();
  const shape = () =>
    tmux('display-message', '-p', '-t', `=aiq-${id}:`, '#{pane_width}x#{pane_height} #{session_attached}');
  const before = await shape();
  await tmux('set-hook', '-g', 'window-layout-changed', 'set-option -g @resized yes');

  // The page's own socket, so that keys can be sent past the page's check.
  await page.evaluate(() => {
    window.WebSocket = class extends WebSocket {
      constructor(...args) {
        super(...args);
        window.lastSocket = this;
      }
    };
  });
  await go(/^work claude\/a/);
  const screen = page.locator('.xterm-rows');
  await see('Every table is migrated.', screen);
  const lastRow = screen.locator('> div', { hasText: /\S/ }).last();
  await w.until('the prompt within the window', async () => {
    const [row, frame] = [await lastRow.boundingBox(), await page.locator('.console-scroll').boundingBox()];
    return row && row.y > frame.y && row.y + row.height <= Math.min(800, frame.y + frame.height);
  });
  expect(await screen.evaluate((rows) => Number.parseFloat(getComputedStyle(rows).fontSize))).toBeGreaterThanOrEqual(
    11,
  );
  await page.locator('.console-scroll').click();
  await page.keyboard.type('typed-by-watcher');
  await page.evaluate(() => window.lastSocket.send(new TextEncoder().encode('sent-by-watcher')));
  await page.setViewportSize({ width: 420, height: 700 });
  expect(await shape()).toBe(before);

  await press('Take control');
  await see('You have control');
  await press('Expand');
  const requests = w.turns().length;
  await page.keyboard.type('1 größer');
  await see('1 größer', screen);
  await page.keyboard.press('Shift+Enter');
  await page.keyboard.type('second line');
  await see('second line', screen);
  expect(await w.pane()).toMatch(/1 größer\s*\n\s*second line/);
  expect(w.turns()).toHaveLength(requests);
  await press('Shrink');
  expect(await w.pane()).not.toContain('watcher');
  const inCopyMode = async () => (await tmux('display-message', '-p', '-t', pane, '#{pane_in_mode}')) === '1';
  // As scrolling up does.
  await tmux('copy-mode', '-t', pane);
  expect(await inCopyMode()).toBe(true);
  await page.keyboard.press('Control+]');
  await see('Watching, read-only');
  await w.until('the end of copy mode', async () => !(await inCopyMode()));
  await w.until('an unattended session', async () => (await shape()) === before);
  expect(await tmux('show-options', '-gqv', '@resized')).toBe('');

  // The user's own terminal does set the size, and the page follows it.
  const own = await openTerminal(w, ['aiq', 'long', 'attach'], { columns: 90, rows: 21 });
  await w.until('the new size in the page', async () => (await screen.locator('> div').count()) === 20);
  expect(await tmux('show-options', '-gqv', '@resized')).toBe('yes');
  await tmux('detach-client', '-s', `=aiq-${id}:`);
  await own.exit();
  expect(await shape()).toBe('90x20 0');

  await page.close();
  await w.until('no watcher', async () => !(await tmux('list-sessions')).includes('watch-'));
  expect(await w.session()).toMatchObject({ pane, state: 'done' });
  expect(faults).toEqual([]);
});

test('adds a task, and declines, approves, answers, pauses and cancels it', async ({ w }) => {
  const prompts = join(w.root, 'prompts');
  const result = { status: 'blocked', summary: 'Half done.', tests: '', next_step: 'Ask.', question: MARKUP };
  const tool = write(join(w.root, 'tool'), `#!/bin/sh\ncat >> ${prompts}; echo thinking-aloud; cat "$0.json"\n`, 0o755);
  write(`${tool}.json`, JSON.stringify(result));
  const { page, faults, see, press, go } = await signedIn(w, `[tools.mine]\ncommand = ["${tool}"]\n`);
  const state = async () => (await w.json('queue', 'list'))[0].state;
  const task = page.getByRole('region', { name: 'Task', exact: true });

  await go('Add task');
  await page.getByLabel('Goal').fill('Tidy the schema.');
  await page.getByRole('combobox', { name: 'Folder' }).fill(join(w.root, 'nowhere'));
  await page.getByLabel('Then these').fill('mine');
  await press('Add to the queue');
  await see('Further tools follow a first one.');
  await page.getByLabel('Tool').selectOption('mine');
  await press('Add to the queue');
  await see('There is no folder');
  expect(await page.getByLabel('Goal').inputValue()).toBe('Tidy the schema.');
  await page.getByRole('combobox', { name: 'Folder' }).fill(w.workspace);
  await page.keyboard.press('Enter');

  /** The next such request is that of a page which has not heard the latest. */
  const outdate = (name: string, seen: object) =>
    page.route(
      `**/${name}`,
      (route) => {
        const sent = route.request().postDataJSON();
        expect(Object.keys(sent)).toEqual(expect.arrayContaining(Object.keys(seen)));
        return route.continue({ postData: { ...sent, ...seen } });
      },
      { times: 1 },
    );
  await outdate('queue.decline', { run: 0 });
  await press('Decline');
  await see('That run no longer waits');
  await press('Decline');
  await press('Resume');
  await go('Overview');
  const needs = page.getByRole('region', { name: 'Needs you' });
  await see('needs approval', needs);
  expect(() => readFileSync(prompts)).toThrow('ENOENT');
  await press('Approve once', needs);
  await see(MARKUP, needs);
  await w.until('the count in the title', async () => (await page.title()) === '(1) aiq');
  await needs.getByLabel('Your answer').fill('Keep the old names.');
  await outdate('queue.answer', { milestones: 0 });
  await press('Answer', needs);
  await see('The task has gone on since that question', needs);
  await press('Answer', needs);
  await press('Approve once', needs);
  await see(MARKUP, needs);
  expect(readFileSync(prompts, 'utf8')).toContain('Keep the old names.');

  await go(/Tidy the schema/);
  await see('Milestone 2');
  await go('Checkpoint');
  await see('Half done.', page.locator('pre'));
  await go('Log');
  await see('thinking-aloud');
  await press('Pause');
  await see('paused', task);
  expect(await state()).toBe('paused');
  await press('Cancel task');
  await press('Cancel task', page.getByRole('dialog'));
  await see('cancelled', task);
  expect(await state()).toBe('cancelled');
  expect(faults).toEqual([]);
});

test('a frozen daemon is not shown as live', async ({ w }) => {
  const { page, see } = await signedIn(w);
  const live = page.getByText('live', { exact: true });
  await live.waitFor();
  const { pid } = await w.json('daemon', 'status');
  process.kill(pid, 'SIGSTOP');
  await live.waitFor({ state: 'detached' });
  await see('aiq daemon start');
  process.kill(pid, 'SIGCONT');
  await live.waitFor();
});
