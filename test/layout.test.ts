/** The linter keeps the packages in their order. */

import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '@aiq/rehearsal/files';
import { expect } from 'vitest';
import { CLI_DIR, ROOT } from './support/checkout.ts';
import { test } from './support/test.ts';

const FORBIDDEN = {
  'core/src/node.ts': "import 'node:fs';",
  'store/src/upward.ts': "import '@aiq/pool/pool';",
  'pool/src/upward.ts': "import '@aiq/runner/worker';",
  'pool/src/relative.ts': "import '../../core/src/time.ts';",
  'pool/src/private.ts': "import { reply } from '@aiq/providers/claude/long/hooks';\nreply('');",
  'cli/src/inside.ts': "import '@aiq/daemon/poller';",
  'dashboard/src/inside.ts': "import '@aiq/daemon/main';",
  'daemon/src/queue/across.ts': "import '../sessions/live.ts';",
  'os/src/hen.ts': "import type { Egg } from './egg.ts';\nexport type Hen = Egg[];",
  'os/src/egg.ts': "import type { Hen } from './hen.ts';\nexport type Egg = { from: Hen };",
};

test('the linter names each import that breaks the layout, and no other', async ({ w }) => {
  for (const name of ['packages', 'biome.json', 'package.json', '.gitignore'])
    cpSync(join(ROOT, name), join(w.workspace, name), { recursive: true, verbatimSymlinks: true });
  symlinkSync(join(ROOT, 'node_modules'), join(w.workspace, 'node_modules'));
  for (const [path, text] of Object.entries(FORBIDDEN)) write(join(w.workspace, 'packages', path), text);
  const { stdout } = await w.run(join(CLI_DIR, 'biome'), ['lint', '--reporter=github', 'packages']);
  expect([...new Set(stdout.match(/(?<=^::error.*packages\/)[^,]+(?=,line)/gm))].sort()).toEqual(
    Object.keys(FORBIDDEN).sort(),
  );
});

test('core names no vendor', () => {
  const core = join(ROOT, 'packages/core/src');
  const sources = readdirSync(core, { recursive: true }).filter((name) => /(?<!\.test)\.ts$/.test(name));
  const vendor = /\b(claude|anthropic|codex|openai|gemini|antigravity|agy)/i;
  expect(sources).toContain('session/step.ts');
  expect(sources.filter((name) => vendor.test(readFileSync(join(core, name), 'utf8')))).toEqual([]);
});
