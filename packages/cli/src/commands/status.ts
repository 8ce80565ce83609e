import { statusDocument } from '@aiq/api/documents/status';
import { VERDICTS } from '@aiq/core/standing';
import { workspaceOf } from '@aiq/workspace/locate';
import { open } from '../context.ts';
import { colour, print, printJson } from '../output.ts';
import { accountBlocks, NO_ACCOUNTS } from '../views/accounts.ts';
import { screenWidth, spaced, wrap } from '../views/layout.ts';

const RANKING =
  'The score favours quota that is about to expire unused. No window counts for more than the week has left. ' +
  'A worker takes the best account with a free slot, and one with no session on it first.';

export async function status(options: { json?: boolean; refresh?: boolean; explain?: boolean }): Promise<void> {
  const pool = open();
  // Written as a path through commands/, which makes it a bundle of its own.
  if (options.refresh) await (await import('../commands/account.ts')).refresh(pool);
  const frame = { width: screenWidth(), now: Date.now() };
  const document = statusDocument(pool, frame.now, workspaceOf(process.cwd()));
  const { accounts } = document;
  const prose = (text: string) => wrap(text, frame.width);
  if (options.json) return printJson(document);
  if (accounts.length === 0) return print(...NO_ACCOUNTS.flatMap(prose));
  // A worker's order can put a low account before a ready one that has a session on it, which only --explain explains.
  if (!options.explain) accounts.sort((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict));
  const outdated = accounts.some(({ enabled, windows }) => enabled && windows.some(({ stale }) => stale));
  const footer = [
    ...(options.explain ? [RANKING] : []),
    ...(outdated && !options.refresh ? ['Some readings are stale. `aiq status --refresh` polls now.'] : []),
  ];
  print(...spaced([...accountBlocks(accounts, frame, options.explain), footer.flatMap(prose).map(colour.dim)]));
}
