import type { Dialog } from '@aiq/core/signal';

/** Each dialog by words of its own. The first that matches wins. */
const DIALOGS: [RegExp, Dialog['kind'], string][] = [
  [/Choose how you want to use Codex|Sign in with ChatGPT/, 'sign-in', 'a sign-in'],
  [/Trust this folder\?|\d\. Open restricted/, 'start-up', 'trust in this folder'],
  [/Hooks need review/, 'start-up', 'a review of new or changed hooks'],
  [/\d\. Update now/, 'start-up', 'an answer about a Codex update'],
  [/\d\. Try new model/, 'start-up', 'a choice between its model and a newer one'],
  [/\d\. Use session directory/, 'start-up', 'a choice of working directory'],
  [/This conversation is archived/, 'start-up', 'its conversation to be unarchived'],
  [/Resume paused goal\?/, 'question', 'an answer about its paused goal'],
  [/enter to submit answer/, 'question', 'an answer to its question'],
  [/Approaching rate limits/, 'limit', 'an answer about a cheaper model'],
  [/Would you like to (run|make|grant) |\d\. Yes, proceed/, 'permission', 'permission to go on'],
];

/** The highlighted row of a menu. */
const MENU = /(^|\s)[›>] \d+\. \S/;
const MENU_KEYS = /\benter\b.*\b(select|confirm|continue|submit)\b/i;

/** A dialog's keys are on the last rows; the same words further up are the conversation's. */
const FOOTER_ROWS = 3;

export function explain(screen: string): Dialog | null {
  const rows = screen.split('\n').filter((row) => row.trim());
  const footer = rows.slice(-FOOTER_ROWS).join('\n');
  if (footer.includes('This conversation is open in another app')) {
    return { kind: 'start-up', about: 'another app to close its conversation' };
  }
  const keys = rows.findLastIndex((row) => MENU_KEYS.test(row));
  if (keys < 0 || !rows.slice(0, keys).some((row) => MENU.test(row))) return null;
  const known = DIALOGS.find(([words]) => words.test(screen));
  if (known) return { kind: known[1], about: known[2] };
  return MENU_KEYS.test(footer) ? { kind: 'other', about: 'a choice in a menu' } : null;
}
