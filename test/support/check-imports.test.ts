import { join } from 'node:path';
import { write } from '@aiq/rehearsal/files';
import { expect } from 'vitest';
import { ROOT } from './checkout.ts';
import { test } from './test.ts';

const ALLOWED = {
  'cli/src/a.ts': "import { a } from '@aiq/rehearsal/rehearse';\nawait import('@aiq/tmux/quote');",
  'daemon/src/a.ts': "import { a } from '@aiq/tmux/client';",
  'dashboard/src/a.tsx': "import type { A } from '@aiq/daemon/api';\nimport { a } from '@aiq/core/time';",
  'core/src/a.test.ts': "import 'node:assert'; // claude",
};

const FORBIDDEN = {
  'core/src/node.ts': "import { a } from 'node:fs';",
  'core/src/vendor.ts': "export const name = 'Codex';",
  'store/src/upward.ts': "import {\n  a,\n  type B,\n} from '@aiq/pool/lease';",
  'store/src/sideways.ts': "export * from '@aiq/providers/provider';",
  'pool/src/relative.ts': "import { a } from '../../core/src/time.ts';",
  'pool/src/vendor.ts': "import { a } from '@aiq/providers/claude/hooks';",
  'cli/src/control.ts': "await import('@aiq/tmux/client');",
  'dashboard/src/value.tsx': "import { a } from '@aiq/daemon/api';",
  'rehearsal/src/inside.ts': "import type { A } from '@aiq/core/time';",
};

test('the import check names each forbidden file and no other', async ({ w }) => {
  for (const [path, text] of Object.entries({ ...ALLOWED, ...FORBIDDEN })) write(join(w.root, 'packages', path), text);
  const { code, stderr } = await w.run(process.execPath, [join(ROOT, 'scripts/check-imports.mjs'), w.root]);
  expect(code).toBe(1);
  expect(stderr.match(/(?<=^packages\/)[^:]+/gm).sort()).toEqual(Object.keys(FORBIDDEN).sort());
});
