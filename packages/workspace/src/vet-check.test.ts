import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { vetCheck } from './vet-check.ts';

const dir = mkdtempSync(join(tmpdir(), 'aiq-vet-'));
afterAll(() => rmSync(dir, { recursive: true }));
writeFileSync(join(dir, 'good.sh'), 'touch ran', { mode: 0o755 });
writeFileSync(join(dir, 'plain.sh'), 'touch ran');
const vet = (command) => vetCheck(command, dir, { PATH: '/usr/bin:/bin' });

test.for([
  ['pytset -q', /pytset: not found/],
  ['./god.sh && true', /god.sh: not found/],
  ['./plain.sh', /not executable/],
  ['touch ran; echo "open', /syntax error|unexpected/i],
])('%s cannot be run', async ([command, output]) => {
  expect(await vet(command)).toEqual({ outcome: 'cannot-run', output: expect.stringMatching(output) });
});

test.for([
  './good.sh',
  'touch ran; false',
  '$(touch ran)',
  'CI=1 ./good.sh',
  '! grep -r TODO .',
  'if true; then touch ran; fi',
  'check () { touch ran; }; check',
  '. ./plain.sh && only-in-the-venv',
])('%s passes, and none of it is run', async (command) => {
  expect([await vet(command), readdirSync(dir).sort()]).toEqual([null, ['good.sh', 'plain.sh']]);
});
