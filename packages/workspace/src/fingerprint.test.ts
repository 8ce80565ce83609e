import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sandbox } from '@aiq/os/fixtures/sandbox';
import { expect, test } from 'vitest';
import { fingerprint } from './fingerprint.ts';

test("aiq's own checkpoint is no progress, even while it is being written", async () => {
  const { home } = sandbox();
  const env = { HOME: home, PATH: process.env.PATH };
  const before = await fingerprint(home, env);
  for (const name of ['AUTOWORK_CHECKPOINT.md', 'AUTOWORK_CHECKPOINT.md.3141592653'])
    writeFileSync(join(home, name), 'text');
  expect(await fingerprint(home, env)).toBe(before);
  writeFileSync(join(home, 'work.md'), 'text');
  expect(await fingerprint(home, env)).not.toBe(before);
});
