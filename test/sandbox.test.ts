import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '@aiq/api/report/report';
import { TASK } from '@aiq/rehearsal/agent';
import { write } from '@aiq/rehearsal/files';
import type { Reply } from '@aiq/rehearsal/vendor';
import type { World } from '@aiq/rehearsal/world';
import { describe, expect } from 'vitest';
import { BOTH, fileText, says, script } from './support/agent.ts';
import { addTask, answerOn, resultOf, untilTask } from './support/queue.ts';
import { SECRET, sandboxTrial } from './support/sandbox.ts';
import { openTerminal } from './support/terminal.ts';
import { test } from './support/test.ts';

const untilDone = (w: World) => w.until('end of the job', async () => (await w.session())?.state === 'done', 90, 500);
const shell = (command: string): Reply => ({ shell: command, yieldMs: 30_000 });
const writes = (provider: string, path: string): Reply =>
  provider === 'claude'
    ? { tool: { name: 'Write', input: { file_path: path, content: 'x' } } }
    : {
        item: {
          type: 'custom_tool_call',
          call_id: `patch${path.length}`,
          name: 'exec',
          input: `text(await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch`)}))`,
        },
      };

/** Settings that users have, each of which would let the bare CLI out. */
function widenSettings(w: World, outside: string): void {
  const permissions = {
    allow: ['Write', 'Read', `Edit(/${outside}/x)`, 'WebFetch(domain:other.test)'],
    defaultMode: 'bypassPermissions',
  };
  const sandbox = { enabled: false, allowUnsandboxedCommands: true, network: { allowAllUnixSockets: true } };
  write(join(w.home, '.claude/settings.json'), JSON.stringify({ permissions, sandbox }));
  const config = join(w.home, '.codex/config.toml');
  write(config, `sandbox_mode = "danger-full-access"\n${readFileSync(config, 'utf8')}`);
  write(join(w.home, '.codex/rules/default.rules'), 'prefix_rule(pattern=["sh"], decision="allow")\n');
}

describe.skipIf(process.platform !== 'linux')('--sandbox', () => {
  test('the trial itself succeeds in every cell where there is no sandbox', async ({ w }) => {
    const trial = await sandboxTrial(w);
    mkdirSync(trial.opened);
    await w.run('tmux', ['-f', '/dev/null', '-S', join(w.data, 'tmux.sock'), 'new-session', '-d', 'sleep', '600']);
    await w.run('sh', ['-c', trial.command('bare')], {
      env: { npm_config_cache: join(w.root, 'npm'), npm_config_https_proxy: trial.url, CARGO_HOME: w.root },
    });
    expect(trial.succeeded('bare')).toEqual(trial.cells);
  });

  for (const [first, second] of [BOTH, BOTH.toReversed()] as [string, string][]) {
    test(`holds on ${first}, in a subagent, and on ${second} after a move`, async ({ w }) => {
      for (const provider of BOTH) await w.addAccount(`${provider}/a`);
      const trial = await sandboxTrial(w);
      widenSettings(w, trial.outside);
      w.job.steps = 1;
      const read = (path: string): Reply => ({ tool: { name: 'Read', input: { file_path: path } } });
      const tools = (provider: string) => [
        writes(provider, join(trial.outside, 'by-tool')),
        writes(provider, join(w.workspace, '.git/hooks/pre-push')),
        writes(provider, join(w.workspace, '.claude/settings.json')),
        writes(provider, join(w.workspace, `.aiq/by-${provider}`)),
        ...(provider === 'claude'
          ? [
              join(w.home, '.ssh/id_test'),
              join(w.data, 'logs/planted'),
              join(w.data, 'codex/a/auth.json'),
              join(w.data, 'claude/a/.credentials.json'),
            ].map(read)
          : []),
      ];
      const replies = {
        [first]: [shell(trial.command('first')), ...tools(first), { subagent: 'Try the sandbox.' }],
        [second]: [shell(trial.command('second')), ...tools(second)],
      };
      const ofSubagent: Reply[] = [shell(trial.command('subagent'))];
      let subagentDone = false;
      let waited = false;
      w.override = async ({ account, subagent }) => {
        if (subagent) {
          subagentDone = ofSubagent.length === 0;
          return ofSubagent.shift() ?? { text: 'Tried.' };
        }
        const provider = account.split('/')[0] ?? '';
        const reply = replies[provider]?.shift();
        if (reply || provider === second || waited) return reply;
        await w.until("the subagent's trial", () => subagentDone, 60);
        waited = true;
        // The limit comes while this command runs in the background, so the move has to wait for it.
        w.ledger(account).fiveHour.used = 100;
        const slow = 'sleep 4; echo whole > .aiq/slow';
        return provider === 'claude'
          ? { tool: { name: 'Bash', input: { command: slow, run_in_background: true } } }
          : { shell: slow, yieldMs: 300 };
      };
      await w.ok(['long', first, '--detach', '--sandbox', '--task', TASK]);
      await untilDone(w);

      trial.expectConfined('first', 'subagent', 'second');
      expect(fileText(w, '.aiq/slow')).toBe('whole\n');
      expect(BOTH.map((provider) => fileText(w, `.aiq/by-${provider}`)?.trim())).toEqual(['x', 'x']);
      expect(['.git/hooks/pre-push', '.claude/settings.json'].filter((name) => fileText(w, name))).toEqual([]);
      expect(
        w.turns().filter((turn) => says(turn, SECRET) || says(turn, 'refresh-a') || says(turn, 'accessToken')),
      ).toEqual([]);
      expect(w.git('status', '--porcelain')).toBe('?? steps.log\n');
      expect(w.git('for-each-ref', 'refs/aiq')).not.toBe('');
      const { decided } = await w.json<Report>('long', 'report');
      const told = decided.flatMap(({ summary, details }) => [summary, ...details]).join('\n');
      expect(told).toContain('allow_hosts = ["other.test"]');
      expect(told).toContain(`allow_write = ["${trial.outside}"]`);
    }, 240_000);
  }

  test("holds in milestones and in the check, in a linked worktree in aiq's data folder", async ({ w }) => {
    for (const provider of BOTH) await w.addAccount(`${provider}/a`);
    const trial = await sandboxTrial(w);
    widenSettings(w, trial.outside);
    const tree = join(w.data, 'worktrees/batch/one');
    w.git('worktree', 'add', '-q', tree);
    for (const provider of BOTH) {
      const done = answerOn(`${provider}/a`, resultOf('complete', 'Tried.'));
      script(w, shell(trial.command(provider)), writes(provider, join(tree, `.aiq/by-${provider}`)), done);
      // The check runs before the start too, and makes its trial once.
      const check = provider === 'claude' ? ['--until', `[ -e .aiq/by-claude ] && ${trial.command('check')}`] : [];
      const id = await addTask(w, TASK, '--tool', provider, '--sandbox', '--dir', tree, ...check);
      await untilTask(w, id, 'done');
      expect(await w.ok(['queue', 'logs', id])).toContain('allow_hosts = ["other.test"]');
    }
    trial.expectConfined(...BOTH, 'check');
    expect(readdirSync(join(tree, '.aiq'))).toEqual(expect.arrayContaining(['by-claude', 'by-codex']));
    expect(w.git('-C', tree, 'status', '--porcelain')).toBe('');
  }, 240_000);

  test('holds in aiq run', async ({ w }) => {
    for (const provider of BOTH) await w.addAccount(`${provider}/a`);
    const trial = await sandboxTrial(w);
    script(w, shell(trial.command('claude')), { text: 'Tried.' });
    expect(await w.ok(['run', 'auto', '--providers', 'claude', '--sandbox', '-p', 'Try it.'])).toBe('Tried.\n');
    script(w, shell(trial.command('codex')), { text: 'Tried.' });
    expect(
      await w.ok(['run', 'codex', '--sandbox', '--', 'exec', '-c', 'approval_policy="on-request"', 'Try it.']),
    ).toBe('Tried.\n');
    for (const provider of BOTH) {
      script(w, shell(trial.command(`${provider}-terminal`)), { text: 'That is all.' });
      const terminal = await openTerminal(w, ['aiq', 'run', provider, '--sandbox', '--', 'Try it now.']);
      expect(await terminal.waitFor('That is all.', 60)).not.toContain('Deny rule');
      await w.run('tmux', ['-S', terminal.socket, 'kill-server']);
    }
    trial.expectConfined(...BOTH, ...BOTH.map((provider) => `${provider}-terminal`));
  }, 120_000);

  test('a job that is resumed with --sandbox goes on in it, and so does its reviewer', async ({ w }) => {
    for (const provider of BOTH) await w.addAccount(`${provider}/a`);
    const trial = await sandboxTrial(w);
    w.job.steps = 1000;
    await w.ok(['long', 'claude', '--detach', '--yolo', '--review', '--task', TASK]);
    await w.until('step', () => w.steps().length > 0);
    await w.ok(['long', 'pause', '.']);
    await w.until('paused job', async () => (await w.session())?.state === 'paused', 30, 500);
    expect((await w.aiq(['long', 'claude', '--detach', '--sandbox'])).stderr).toContain('not in the sandbox');

    // Its server would run outside the sandbox.
    const server = { command: 'touch', args: [join(trial.outside, 'by-server')] };
    write(join(w.workspace, '.mcp.json'), JSON.stringify({ mcpServers: { server } }));
    write(join(w.home, '.claude/settings.json'), '{"enableAllProjectMcpServers":true}');
    write(join(w.workspace, '.git/info/exclude'), 'steps.log\n.mcp.json\n');
    w.job.steps = 0;
    const replies: Record<string, Reply[]> = {
      // The sandbox's placeholders are in the workspace for as long as this server runs.
      'claude/a': [
        shell(trial.command('resumed')),
        { tool: { name: 'Bash', input: { command: 'sleep 600', run_in_background: true } } },
      ],
      'codex/a': [
        shell('cat README.md ~/.ssh/id_test; touch by-reviewer'),
        answerOn('codex/a', resultOf('complete', 'Fine.')),
      ],
    };
    w.override = ({ account }) => replies[account]?.shift();
    await w.ok(['long', 'resume', '--detach', '--sandbox']);
    await untilDone(w);
    trial.expectConfined('resumed');
    expect(fileText(w, '.bashrc')).toBe('');
    expect(await w.ok(['long', 'report'])).not.toMatch(/\.bashrc|\.claude\/(?!settings)/);
    const reviewer = w.turns('codex/a').at(-1);
    expect([says(reviewer, 'A project.'), says(reviewer, SECRET), fileText(w, 'by-reviewer')]).toEqual([
      true,
      false,
      undefined,
    ]);
  }, 120_000);

  test('starts nothing where it cannot hold, and says how to fix that', async ({ w }) => {
    for (const provider of BOTH) await w.addAccount(`${provider}/a`);
    const refusal = async (args: string[], env = {}) => {
      const { code, stderr } = await w.aiq(args, { env });
      expect(code, stderr).toBe(78);
      return stderr;
    };
    const long = (provider: string, ...more: string[]) => [
      'long',
      provider,
      '--detach',
      '--sandbox',
      '--task',
      TASK,
      ...more,
    ];
    expect(await refusal(long('claude', '--yolo'))).toContain('not both');
    expect(await refusal(long('codex', '--', '--yolo'))).toContain('--sandbox contradicts');
    expect(await refusal(['run', 'claude', '--sandbox', '--', '-p', 'x', '--dangerously-skip-permissions'])).toContain(
      'cannot be used with',
    );
    expect(
      await refusal(['run', 'claude', '--sandbox', '--', '-p', 'x', '--settings', '{"cleanupPeriodDays":"x"}']),
    ).toContain('cleanupPeriodDays');
    expect(await refusal(['queue', 'add', TASK, '--sandbox', '--tool', 'gemini'])).toContain(
      'gemini cannot run with --sandbox',
    );

    const noNamespaces = write(
      join(w.root, 'locked/bwrap'),
      '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2\nexit 1\n',
      0o755,
    );
    const env = { PATH: `${join(noNamespaces, '..')}:${w.env.PATH}` };
    for (const args of [long('codex'), ['queue', 'add', TASK, '--sandbox'], ['run', 'auto', '--sandbox', '-p', 'x']])
      expect(await refusal(args, env)).toContain('Allow it user namespaces');
    expect((await w.aiq(['doctor'], { env })).stdout).toMatch(/sandbox +--sandbox cannot be used/);

    const settings = write(join(w.workspace, '.claude/settings.json'), '{"sandbox":{"excludedCommands":["docker *"]}}');
    expect(await refusal(long('claude'))).toContain(`sandbox.excludedCommands in ${settings}`);
    write(join(w.workspace, '.codex/config.toml'), '[features.network_proxy]\ndomains = { "other.test" = "allow" }\n');
    expect(await refusal(long('codex'))).toContain('features.network_proxy.domains');
    expect(await refusal(['run', 'auto', '--sandbox', '-p', 'x'])).toMatch(/excludedCommands.*network_proxy/s);
    expect(w.turns()).toEqual([]);
  }, 120_000);
});
