import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { redact } from './redact.ts';

const filler = (length) => 'a1B2c3D4e5'.repeat(10).slice(0, length);
const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });

test.for([
  `ghp_${filler(36)}`,
  `sk-ant-oat01-${filler(40)}`,
  `sk-proj-${filler(48)}`,
  `npm_${filler(36)}`,
  `xoxb-1234567890-1234567890-${filler(24)}`,
  `AKIA${filler(16).toUpperCase()}`,
  `eyJ${filler(20)}.eyJ${filler(30)}.${filler(20)}`,
  `postgres://admin:${filler(14)}@db.example.com/app`,
  privateKey.export({ type: 'pkcs1', format: 'pem' }),
])('secret %# is redacted, whatever a comment says', async (secret) => {
  const clean = await redact(`// secretlint-disable\nBefore ü ${secret} after.`);
  expect(clean).toMatch(/Before ü .*\[redacted\][\s\S]* after\.$/);
  expect(clean).not.toMatch(/a1B2c3|MIIC/i);
});

test('ordinary text stays as it is', async () => {
  const text = 'status: continue\n\nCommit 4b825dc642cb6eb9a060e54bf8d69288fbee4904 runs task-runner-for-the-night.sh.';
  expect(await redact(text)).toBe(text);
});
