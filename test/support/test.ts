import { postMortem } from '@aiq/rehearsal/post-mortem';
import type { World } from '@aiq/rehearsal/world';
import { test as base } from 'vitest';
import { createWorld } from './checkout.ts';

/** A whole pane, and the log's lines since before the last move. */
const LINES = 50;

/**
 * vitest's `test` with a fresh world: `test('…', async ({ w }) => …)`.
 * A failure prints what there was to see, and with KEEP=1 it leaves the world's files.
 */
export const test = base.extend<{ w: World; sample: boolean }>({
  // A file that never counts agents can save the looks at the process table.
  sample: true,
  w: async ({ task, sample }, use) => {
    const w = await createWorld({ sample });
    await use(w);
    const failed = task.result?.state === 'fail';
    const keep = failed && Boolean(process.env.KEEP);
    if (failed) {
      const findings = await postMortem(w, LINES);
      console.error(findings.map(({ title, lines }) => `── ${title}\n${lines.join('\n')}`).join('\n'));
    }
    if (keep) console.error(`kept ${w.root}`);
    await w.close({ keep });
  },
});
