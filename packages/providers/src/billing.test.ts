import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { profileOf } from './profiles.ts';

const KEYED = '[model_providers.mine]\nenv_key = "MY_KEY"\n';
const detour = (words) => ({ detour: expect.stringContaining(words) });

test.each([
  ['claude', {}, '', { detour: undefined, paid: undefined, models: [], tier: 1 }],
  ['claude', { 'home/settings.json': '{"apiKeyHelper": "secret"}' }, '', detour('apiKeyHelper')],
  [
    'claude',
    { 'work/.claude/settings.local.json': '{"env": {"ANTHROPIC_API_KEY": "secret"}}' },
    '',
    detour('env.ANTH'),
  ],
  ['claude', { 'home/remote-settings.json': '{"apiKeyHelper": "secret"}' }, '', detour('remote-settings.json')],
  ['claude', {}, '--settings={"apiKeyHelper":"secret"}', detour('--settings')],
  ['claude', { 'home/settings.json': '{"model": "fable"}' }, '', { models: ['fable'], tier: 0 }],
  ['claude', { 'home/settings.json': '{"model": "fable"}' }, '--model haiku', { models: ['haiku'], tier: 3 }],
  [
    'claude',
    { 'home/settings.json': '{"env": {"ANTHROPIC_DEFAULT_OPUS_MODEL": "fable"}}' },
    '--model opus',
    { tier: 0 },
  ],
  [
    'claude',
    { 'home/settings.json': '{"env": {"CLAUDE_CODE_SUBAGENT_MODEL": "fable"}}' },
    '',
    { models: ['fable'], tier: 1 },
  ],
  [
    'claude',
    { 'home/settings.json': '{"fastMode": true, "env": {"CLAUDE_CODE_DISABLE_FAST_MODE": "0"}}' },
    '',
    { paid: expect.stringContaining('fast mode') },
  ],
  ['codex', {}, 'exec hi', { detour: undefined, models: [], tier: 0 }],
  ['codex', { 'home/config.toml': `\uFEFFmodel_provider = "mine"\r\n${KEYED}` }, 'exec hi', detour('"mine"')],
  ['codex', { 'home/config.toml': KEYED }, 'exec hi', { detour: undefined }],
  ['codex', { 'home/config.toml': KEYED }, 'exec -c model_provider=mine hi', detour('"mine"')],
  ['codex', { 'home/p.config.toml': `model_provider = "mine"\n${KEYED}` }, 'exec -p p hi', detour('"mine"')],
  [
    'codex',
    { 'home/config.toml': 'model_provider = "p"\n[model_providers.p]\nrequires_openai_auth = true' },
    '',
    { detour: undefined },
  ],
  ['codex', { 'work/.codex/config.toml': 'forced_login_method = "api"' }, '', detour('forced_login_method')],
  [
    'codex',
    { 'work/.codex/config.toml': 'model = "gpt-6-luna"\nmodel_provider = "x"' },
    '',
    { detour: undefined, tier: 3 },
  ],
])('%s with %j and "%s"', async (provider, files, line, expected) => {
  const root = mkdtempSync(join(tmpdir(), 'aiq-billing-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries({ 'work/.git/HEAD': '', ...files })) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const { billing, planOnlyEnv = {} } = profileOf(provider);
  const home = { dir: join(root, 'home'), shared: join(root, 'home'), implicit: false };
  const found = await billing(
    { binary: '', home, env: planOnlyEnv },
    line.split(' ').filter(Boolean),
    join(root, 'work'),
  );
  expect(found).toMatchObject(expected);
  expect(JSON.stringify(found)).not.toContain('secret');
});
