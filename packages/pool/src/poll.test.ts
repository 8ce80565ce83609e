import { join } from 'node:path';
import { sandbox } from '@aiq/os/fixtures/sandbox';
import { expect, test } from 'vitest';
import { withAccount } from './poll.ts';
import { openPool } from './pool.ts';

const poolIn = ({ home, env }) => openPool({ ...env, AIQ_DATA_DIR: join(home, 'data') });

test.for([
  ['calls that wait for one hung account', ['a', 'a', 'a', 'a', 'a']],
  ['four hung accounts', ['a', 'b', 'c', 'd']],
])('%s do not block another account', async ([, hung]) => {
  const pool = poolIn(sandbox());
  let release: (value?: unknown) => void;
  const hang = new Promise((resolve) => (release = resolve));
  const calls = hung.map((id) => withAccount(pool, id, () => hang));
  expect(await withAccount(pool, 'other', async () => 'answered')).toBe('answered');
  release();
  await Promise.all(calls);
});
