import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { write, writeJson } from '@aiq/rehearsal/files';
import { expect } from 'vitest';
import { test } from './support/test.ts';

async function doctor(w, flags: string[] = [], env = {}) {
  const { code, stdout } = await w.aiq(['doctor', '--json', ...flags], { env });
  const { checks } = JSON.parse(stdout);
  const lines = (wanted: string) =>
    checks
      .filter(({ level }) => level === wanted)
      .map(({ topic, message, fix }) => `${topic}: ${message} ${fix ?? ''}`);
  return { code, ok: lines('ok').join('\n'), warnings: lines('warn').join('\n'), failures: lines('fail') };
}

const matching = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));
const lastCommand = (text: string) => [...text.matchAll(/`([^`]+)`/g)].at(-1)[1];

test('doctor passes a sound set-up, and names each fault of the accounts with its fix', async ({ w }) => {
  for (const id of ['claude/a', 'codex/b']) await w.addAccount(id);
  const inbox = join(w.root, 'inbox');
  w.configure(`[notify]\ncommand = ["tee", "${inbox}"]`);
  const sound = await doctor(w, ['--notify']);
  expect(sound).toMatchObject({ code: 0, failures: [] });
  expect(sound.ok).toMatch(
    /node: \d[\s\S]*tmux: [\s\S]*Claude Code \d[\s\S]*Codex \d[\s\S]*a@example.com[\s\S]*trust: /,
  );
  expect(JSON.parse(readFileSync(inbox, 'utf8'))).toMatchObject({ event: 'test' });

  await Promise.all([w.addAccount('codex/revoked'), w.addAccount('claude/paid', { paid: true })]);
  w.ledger('codex/revoked').authOk = false;
  w.signIn('claude/a', { home: join(w.data, 'claude/twin') });
  await w.ok(['account', 'add', 'claude', 'twin']);
  const replaced = join(w.data, 'claude/a/settings.json');
  rmSync(replaced);
  writeJson(replaced, { theme: 'dark' });
  writeJson(join(w.home, '.codex/hooks.json'), {
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] },
  });
  w.configure('colour = true\n[accounts."claude/wrok"]\nreserve_pct = 20\n[notify]\ncommand = ["false"]');

  const faulty = await doctor(w, ['--notify'], { ANTHROPIC_API_KEY: 'made-up-key' });
  expect(faulty.code).toBe(1);
  expect(faulty.failures).toEqual(
    matching(
      /^config: There is no account claude\/wrok.*`aiq account add claude wrok`/,
      /^login: codex\/revoked is signed out.*`aiq account login codex\/revoked`/,
      /^login: claude\/a and claude\/twin are the same login.*`aiq account remove claude\/twin`/,
      /^links: claude\/a has its own settings.json/,
      /^trust: codex\/b: .*hooks.json reviewed. Run `codex`/,
      /^notify: No test went by command/,
    ),
  );
  expect(faulty.warnings).toMatch(
    /unknown key, colour[\s\S]*`unset ANTHROPIC_API_KEY`[\s\S]*claude\/paid has paid usage/,
  );
  expect(JSON.stringify(faulty)).not.toContain('made-up-key');

  await w.run('sh', ['-c', lastCommand(faulty.failures[3])]);
  for (const id of ['codex/b', 'codex/revoked', 'claude/twin', 'claude/paid']) await w.ok(['account', 'disable', id]);
  w.configure('');
  writeJson(join(w.workspace, '.claude/settings.json'), { apiKeyHelper: 'echo made-up' });
  const text = await w.aiq(['doctor']);
  expect(text.stdout).toMatch(/✓ links[\s\S]*✗ billing +claude\/a: apiKeyHelper[\s\S]*\n1 failure/);
});

test('doctor runs with a broken config, a damaged database and old or broken programs', async ({ w }) => {
  w.configure('[long]\ndrain_pct = "lots"');
  const database = write(join(w.data, 'aiq.db'), 'not a database, but long enough to have been one'.repeat(100));
  const program = (name: string, line: string) => write(join(w.root, 'odd', name), `#!/bin/sh\n${line}\n`, 0o755);
  program('tmux', 'echo tmux 2.9a');
  program('claude', 'echo "1.0.3 (Claude Code)"');
  program('codex', 'exit 3');
  const broken = await doctor(w, [], { PATH: `${join(w.root, 'odd')}:${w.env.PATH}` });
  expect(broken.code).toBe(1);
  expect(broken.failures).toEqual(
    matching(
      /^tmux: .*older than 3.2/,
      /^codex: .*does not run.*npm install/,
      /^config: .*long.drain_pct/,
      /^data: .*damaged/,
    ),
  );
  expect(broken.warnings).toMatch(/Claude Code 1.0.3 .* is older/);

  await w.run('sh', ['-c', `${lastCommand(broken.failures[3])}; chmod 700 "$AIQ_DATA_DIR"`]);
  expect(existsSync(database)).toBe(false);
  w.configure(`[daemon]\nlisten = "${new URL(w.standIns.urls.claude).host}"`);
  await w.ok(['daemon', 'start']);
  const moved = await doctor(w);
  expect(moved).toMatchObject({ code: 0, failures: [] });
  expect(moved.warnings).toContain(`The dashboard is at ${(await w.json('daemon', 'status')).url} instead`);
  expect(moved.warnings).toContain('`aiq daemon install`');

  await w.ok(['shim', 'install']);
  const late = await doctor(w, [], { PATH: `${w.env.PATH}:${join(w.data, 'shims')}` });
  expect(late.failures).toEqual(matching(/^shims: .*claude comes first on PATH/));
  const fixed = await w.run('bash', ['-c', `${lastCommand(late.failures[0])}; aiq doctor`]);
  expect(fixed).toMatchObject({ code: 0, stdout: expect.stringMatching(/✓ shims +First on PATH/) });
});
