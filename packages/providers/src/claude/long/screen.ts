import type { Dialog } from '@aiq/core/signal';

/** A dialog's hint of keys is on its last lines. The prompt's footer can say "esc to cancel" too, but never these. */
const KEY_HINT = /enter to (confirm|select|continue)|tab to amend|paste code here|^\s*❯ \d+\. /im;

const DIALOGS: [RegExp, Dialog['kind'], about: string][] = [
  [/Stop and wait for limit|Switch to usage credits|limit for this week/, 'limit', 'a choice in its limit menu'],
  [/Select login method|Paste code here/, 'sign-in', 'a sign-in'],
  [/(another|different) account/i, 'account-switch', 'consent to continue on another account'],
  [/trust this folder/i, 'start-up', 'an answer on whether to trust this folder'],
  [/Bypass Permissions mode/, 'start-up', 'consent to bypass permissions'],
  [/custom API key/, 'start-up', 'an answer on whether to use an API key'],
  [/MCP servers? found/, 'start-up', 'an answer about an MCP server of this project'],
  [/Settings (Error|Warning)/, 'start-up', 'a choice about a malformed settings file'],
  [/external CLAUDE\.md/i, 'start-up', 'consent to import files from outside the workspace'],
  [/Choose the text style|Security notes/, 'start-up', 'its first-run questions'],
  [/Resume from summary/, 'start-up', 'a choice of how to resume a large conversation'],
  [/Make auto mode your default/, 'other', 'an answer on whether to make auto mode the default'],
  [/Background work is running/, 'other', 'a choice about background work before it exits'],
  [/Do you want to /, 'permission', 'permission to use a tool'],
  [/^\s*Ask · /m, 'question', 'an answer to its question'],
];

/** The dialog that a pane shows. Only what is below the last rule counts: above it is the conversation. */
export function explain(screen: string): Dialog | null {
  const panel = screen.split(/^\s*─{4,}.*$/m).at(-1) ?? '';
  if (!KEY_HINT.test(panel)) return null;
  const text = panel.replace(/\n\s*(?=[a-z])/g, ' ');
  const [, kind = 'other', about = 'an answer to a dialog'] = DIALOGS.find(([pattern]) => pattern.test(text)) ?? [];
  return { kind, about };
}
