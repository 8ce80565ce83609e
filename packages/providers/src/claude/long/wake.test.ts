import { cpSync, existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sandbox } from '../fixtures/sandbox.ts';
import { wake } from './wake.ts';

const PATIENCE = 30_000;

test('a message reaches the newest listener once, and is withdrawn when none listens', async () => {
  const { root, put } = sandbox();
  cpSync(join(import.meta.dirname, '../../../../../hooks'), join(root, 'hooks'), { recursive: true });
  const dir = dirname(put('launches/one/events', ''));
  const listen = () => {
    const child = execa(join(root, 'hooks/listen.sh'), { env: { AIQ_LAUNCH: 'one' }, input: '{}', reject: false });
    onTestFinished(() => void child.kill());
    return child;
  };

  const first = listen();
  await vi.waitFor(() => statSync(join(dir, 'bell')), PATIENCE);
  const second = listen();
  expect(await first).toMatchObject({ exitCode: 0, stderr: '' });
  const text = '-n $(exit) `a` \\n %s é\nsecond line';
  await wake(dir, text, PATIENCE);
  expect(await second).toMatchObject({ exitCode: 2, stderr: text });

  await expect(wake(dir, 'unheard', 20)).rejects.toThrow('no hook is listening');
  expect(existsSync(join(dir, 'wake.txt'))).toBe(false);
  const early = wake(dir, 'early', PATIENCE);
  expect(await listen()).toMatchObject({ exitCode: 2, stderr: 'early' });
  await early;
});
