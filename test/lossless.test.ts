/** What a move must not lose, leak or trip over. */
import { readFileSync, renameSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { LAST_WORDS, TASK } from '@aiq/rehearsal/agent';
import { countOf } from '@aiq/rehearsal/conversation';
import { write, writeJson } from '@aiq/rehearsal/files';
import { describe, expect } from 'vitest';
import { BOTH, fileText, running, says, script, startChat, typeLine } from './support/agent.ts';
import { exhaust, jobFinishes, untilState, untilSteps } from './support/checks.ts';
import { openTerminal } from './support/terminal.ts';
import { test } from './support/test.ts';

const GATED = { shell: 'touch waiting; until [ -e go ]; do sleep 0.1; done' };
const isWaiting = (w) => fileText(w, 'waiting') !== undefined;
const release = (w) => write(join(w.workspace, 'go'), '');
const add = (w, ...ids) => ids.reduce((last, id) => last.then(() => w.addAccount(id)), Promise.resolve());

const FULL_CONTEXT = {
  claude: { type: 'invalid_request_error', message: 'prompt is too long: 1200000 tokens > 1000000 maximum' },
  codex: {
    type: 'invalid_request_error',
    code: 'context_length_exceeded',
    message: 'Your input exceeds the context window.',
  },
};

describe.for(BOTH)('on %s', (provider) => {
  const [a, b] = [`${provider}/a`, `${provider}/b`];
  const other = provider === 'claude' ? 'codex/c' : 'claude/c';

  test('a wrap-up whose request was refused does not stop the successor of a session with no job', async ({ w }) => {
    w.job.steps = 5;
    await w.addAccount(a, { used: 94 });
    await w.addAccount(b);
    script(w, { shell: 'sleep 0.6' }, GATED);
    await startChat(w, a);
    await w.until('the command', () => isWaiting(w));
    // Codex tells the cost of a response only once its command has ended.
    await w.ok(['status', '--refresh']);
    await untilState(w, 'draining');
    exhaust(w, a);
    release(w);
    await jobFinishes(w);
    const last = w.turns(a).at(-1);
    expect([last.status, countOf('wrap-up', last)]).toEqual([429, 1]);
  });

  test('a conversation that has outgrown the context gives way to a fresh one', async ({ w }) => {
    w.job.steps = 3;
    await add(w, a);
    const isFull = (block) => /^did-step-2$/m.test(block) && !block.includes('[aiq');
    w.override = ({ blocks }) => (blocks.some(isFull) ? { httpError: 400, error: FULL_CONTEXT[provider] } : undefined);
    await w.startLong(a);
    await jobFinishes(w);
    expect(says(w.turns().at(-1), 'Rebuilt by aiq')).toBe(true);
  });

  test('a transcript that was cut short is not resumed', async ({ w }) => {
    w.job.steps = 3;
    await add(w, a, b);
    await w.startLong(a);
    await untilSteps(w, 2);
    await w.ok(['long', 'stop', '.']);
    const found = await w.run('find', [join(w.home, `.${provider}`), '-path', '*/[ps][re][os]*/*.jsonl']);
    for (const path of found.stdout.trim().split('\n')) truncateSync(path, 300);
    await w.ok(['long', 'resume', '--detach']);
    await jobFinishes(w);
    expect(says(w.turns().at(-1), TASK)).toBe(true);
  });

  test('messages come all at once with the wrap-up, all reach the other provider, and none is in `ps`', async ({
    w,
  }) => {
    w.job.steps = 1;
    await add(w, a, other);
    const seen = new Set();
    const look = () =>
      w.processes().forEach(({ command }) => void (/aiq\.cjs long say/.test(command) || seen.add(command)));
    const watcher = setInterval(look, 20);
    script(w, GATED);
    const task = write(join(w.root, 'task.md'), `${TASK} Keep secret-0.`);
    await w.ok(['long', provider, '--yolo', '--detach', '--task-file', task]);
    await w.until('the command', () => isWaiting(w));
    const messages = Array.from({ length: 24 }, (_, n) => `Mind secret-${n + 1}.`);
    messages[3] = `${'Ever so long. '.repeat(400)}${messages[3]}`;
    for (const text of messages) await w.ok(['long', 'say', '.', text]);
    await w.ok(['account', 'disable', a]);
    await untilState(w, 'draining');
    release(w);
    await jobFinishes(w).finally(() => clearInterval(watcher));
    expect(says(w.turns()[0], `${TASK} Keep secret-0.`)).toBe(true);
    const [second, successor] = [w.turns()[1], w.turns(other)[0]];
    expect(says(second, '[aiq wrap-up]') && says(second, messages[3]) && says(second, messages[5])).toBe(true);
    expect(messages.filter((text) => !says(successor, text))).toEqual([]);
    expect([...seen].filter((command) => /secret-\d/.test(command) && !/aiq long say/.test(command))).toEqual([]);
  });

  test('after /clear the job is what the user gave next', async ({ w }) => {
    await add(w, a, other);
    w.job.steps = 0;
    await w.startLong(a);
    await untilState(w, 'done');
    script(w, GATED);
    await typeLine(w, '/clear');
    await w.until('a clear screen', async () => !(await w.pane()).includes(LAST_WORDS));
    await typeLine(w, 'Rewrite the manual.');
    await w.until('the command', () => isWaiting(w));
    exhaust(w, a);
    release(w);
    const first = await w.until('the move', () => w.turns(other)[0], 60);
    expect([says(first, 'Rewrite the manual.'), says(first, TASK), says(first, w.noteFact)]).toEqual([
      true,
      false,
      false,
    ]);
  });

  test('a conversation that is open elsewhere is not resumed', async ({ w }) => {
    await add(w, a);
    writeJson(join(w.home, '.claude/settings.json'), { skipDangerousModePermissionPrompt: true });
    w.override = () => ({ text: 'Hello there.' });
    const terminal = await openTerminal(w, [
      'aiq',
      'run',
      provider,
      '--',
      ...(provider === 'codex' ? ['--no-daemon'] : []),
      'Say hi.',
    ]);
    await terminal.waitFor('Hello there.');
    const { code, stderr } = await w.aiq(['long', 'resume', '--detach']);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/still open in process \d+/)]);
  });

  test("a server's detached child is no command, and a move does not wait for it", async ({ w }) => {
    w.job.steps = 2;
    const server = write(join(w.root, 'server.sh'), '#!/bin/sh\nsetsid sleep 611 &\nexec node "$0.js"\n', 0o755);
    write(
      `${server}.js`,
      `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
        const { id, params } = JSON.parse(line);
        const result = { protocolVersion: params?.protocolVersion, capabilities: {}, serverInfo: { name: 's', version: '1' }, tools: [] };
        if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
      });`,
    );
    await add(w, a, b);
    const native = {
      claude: [`--mcp-config=${JSON.stringify({ mcpServers: { browser: { command: server } } })}`],
      codex: ['-c', `mcp_servers.browser.command="${server}"`],
    };
    await w.ok(['long', provider, '--account', 'a', '--yolo', '--detach', '--task', TASK, '--', ...native[provider]]);
    await w.until('the child', () => running(w, 'sleep 611') && w.steps().length > 0);
    exhaust(w, a);
    await jobFinishes(w);
  });
});

test('a CLI that is missing for a moment during a move costs a moment', async ({ w }) => {
  w.job.steps = 2;
  const binary = join(w.root, 'claude-link');
  const install = () => write(binary, '#!/bin/sh\nexec claude "$@"\n', 0o755);
  install();
  w.configure(`[providers.claude]\nbinary = "${binary}"`);
  await add(w, 'claude/a', 'claude/b');
  script(w, { shell: 'echo "updates: $DISABLE_AUTOUPDATER"' }, GATED);
  await w.startLong('claude/a');
  await w.until('the command', () => isWaiting(w));
  rmSync(binary);
  exhaust(w, 'claude/a');
  release(w);
  await untilState(w, 'waiting');
  install();
  await jobFinishes(w);
  expect(says(w.turns()[1], 'updates: 1')).toBe(true);
});

test('half-typed text is kept at a move, and a wake-up is handed on', async ({ w }) => {
  w.job.steps = 1;
  await add(w, 'claude/a', 'claude/b');
  script(w, { tool: { name: 'CronCreate', input: { cron: '7 3 1 1 *', prompt: 'Look at the deploy.' } } }, GATED);
  await w.startLong('claude/a');
  const terminal = await openTerminal(w, ['aiq', 'long', 'attach'], { columns: 200 });
  await w.until('the command', () => isWaiting(w));
  await typeLine(w, 'and also the indexes', false);
  exhaust(w, 'claude/a');
  release(w);
  const [, path] = /unsent text is in (\S+)/.exec(await terminal.waitFor(/unsent text is in \S+ /));
  expect(readFileSync(path, 'utf8')).toContain('and also the indexes');
  const first = await w.until('the move', () => w.turns('claude/b')[0]);
  expect(first.blocks.find((block) => block.includes('[aiq continue]'))).toMatch(/Set again[\s\S]*Look at the deploy/);
});

test('a second session is refused in a renamed folder and in a repository inside the first', async ({ w }) => {
  await add(w, 'claude/a');
  await w.ok(['long', 'claude', '--detach']);
  const { id } = await w.session();
  w.git('init', '-q', 'inner');
  const refusal = async (cwd) => (await w.aiq(['long', 'claude', '--detach'], { cwd })).stderr;
  expect(await refusal(join(w.workspace, 'inner'))).toContain(`Session ${id} is working in`);
  renameSync(w.workspace, `${w.workspace}-renamed`);
  expect(await refusal(`${w.workspace}-renamed`)).toContain(`Session ${id} is working in`);
});
