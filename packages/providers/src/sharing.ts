/**
 * Which entries of the user's ordinary home an account's home shares: all but those that are private to a login or a
 * process. A later CLI may keep a login under a new name, so an entry that aiq does not know is judged by names and
 * file modes. No such file is ever opened.
 */

import { existsSync, readdirSync, type Stats } from 'node:fs';
import { mayAccess, statOf } from '@aiq/os/files';
import { readRange } from '@aiq/os/tail';
import type { Home } from './cli.ts';
import type { SharedEntries } from './overlay.ts';

/** `dirs` and `files` are the CLI's own. They are linked before they exist, so that they are shared from the first write. */
export interface SharingRules extends SharedEntries {
  /** The names that are known to belong to one login or one process. */
  isPrivate: RegExp;
  /** The variable that names the home. */
  variable: string;
  /** The settings files, which can refer to other entries. */
  settings: string[];
}

export interface Sharing extends SharedEntries {
  /** The unknown entries that may hold a login. */
  withheld: string[];
}

/** Private in any CLI's home. A link to `.git` would make the account's home look like the user's dotfiles checkout. */
const OF_A_PROCESS = /\.(lock|log|pid|sock|tmp)$|-(wal|shm|journal)$|\.aiq-|^\.(git|DS_Store)$/;

/** What people write. No CLI keeps a login in one of these. */
const AUTHORED = /\.(md|mdx|sh|bash|zsh|fish|ps1|py|pyc|rb|pl|lua|[cm]?[jt]s|rules|config\.toml)$/;

const LOGIN_WORD =
  /(^|[^a-z])(o?auth(n|entication|orization)?|(cred|credential|token|secret|login|key|cookie|account|session)s?|key(ring|chain)|identity|jwt)([^a-z]|$)|\.(pem|age|p12)$/;

/** A folder of logins is small, and every launch pays for the look. */
const MOST_ENTRIES_SEEN = 300;

const namesLogin = (path: string): boolean => LOGIN_WORD.test(path.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase());

/** The CLIs write a login with mode 600. A program is the user's, whatever its mode. */
const isOwnerOnlyData = ({ mode }: Stats): boolean => (mode & 0o177) === 0;

type Verdict = 'shared' | 'withheld' | 'nothing';

function judgeFolder(shared: string, name: string): Verdict {
  const folders = [name];
  let verdict: Verdict = 'nothing';
  let seen = 0;
  for (const folder of folders) {
    if (seen > MOST_ENTRIES_SEEN) break;
    if (!mayAccess(`${shared}/${folder}`, 'read')) continue;
    for (const entry of readdirSync(`${shared}/${folder}`, { withFileTypes: true })) {
      const path = `${folder}/${entry.name}`;
      seen++;
      if (entry.isDirectory()) {
        if (entry.name !== '.git' && entry.name !== 'node_modules') folders.push(path);
        continue;
      }
      const stats = AUTHORED.test(path) ? undefined : statOf(`${shared}/${path}`);
      if (stats?.isFile() && (namesLogin(path) || isOwnerOnlyData(stats))) return 'withheld';
      // A folder with no file in it may be where a CLI is about to write its login.
      verdict = 'shared';
    }
  }
  return verdict;
}

/** The entries that the settings reach through the home: `$VARIABLE/name`, or a relative path as a TOML value. */
function namedInSettings({ shared }: Home, { variable, settings }: SharingRules): Set<string> {
  const text = settings.map((file) => readRange(`${shared}/${file}`, 0, Infinity)).join('\n');
  const throughVariable = new RegExp(`\\$(?:${variable}|\\{${variable}[^}]*\\})[\\\\"]*/([^\\s/"'\\\\;]+)`, 'g');
  const relativePath = /^\s*[\w.]+\s*=\s*["'](?:\.\/)?([^/"'\n]+(?=\/)|[^/"'\n]+\.\w+(?=["']))/gm;
  return new Set([...text.matchAll(throughVariable), ...text.matchAll(relativePath)].map(([, name = '']) => name));
}

export function sharingOf(home: Home, rules: SharingRules): Sharing {
  const { dirs, files, isPrivate } = rules;
  const sharing: Sharing = { dirs, files: [...files], withheld: [] };
  if (home.dir === home.shared || !existsSync(home.shared)) return sharing;
  let named: Set<string> | undefined;

  function judge(name: string): Verdict {
    const stats = statOf(`${home.shared}/${name}`);
    if (stats?.isFile() && AUTHORED.test(name)) return 'shared';
    if (!stats?.isFile() && !stats?.isDirectory()) return 'nothing';
    const ofFile = namesLogin(name) || isOwnerOnlyData(stats) ? 'withheld' : 'shared';
    const verdict = stats.isFile() ? ofFile : judgeFolder(home.shared, name);
    if (verdict === 'shared' || namesLogin(name)) return verdict;
    named ??= namedInSettings(home, rules);
    return named.has(name) ? 'shared' : verdict;
  }

  for (const name of readdirSync(home.shared)) {
    if (dirs.includes(name) || files.includes(name) || isPrivate.test(name) || OF_A_PROCESS.test(name)) continue;
    // An account's home may itself lie in the ordinary one.
    if (`${home.dir}/`.startsWith(`${home.shared}/${name}/`)) continue;
    const verdict = judge(name);
    if (verdict === 'shared') sharing.files.push(name);
    if (verdict === 'withheld') sharing.withheld.push(name);
  }
  return sharing;
}
