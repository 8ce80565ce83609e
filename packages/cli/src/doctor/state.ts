/** Checks aiq's own files, and opens as much of them as works. */
import { existsSync, statSync } from 'node:fs';
import { devNull } from 'node:os';
import { isUserError, messageOf } from '@aiq/core/errors';
import { expandHome } from '@aiq/os/env';
import { loadSettings, type Pool, type Settings } from '@aiq/pool/pool';
import { tablesNaming } from '@aiq/pool/rename';
import { listAccounts } from '@aiq/store/accounts';
import { type Db, openDatabase } from '@aiq/store/database';
import type { Paths } from '@aiq/store/paths';
import { storageProblem } from '@aiq/store/storage-problem';
import { quote } from 'shlex';
import { shortPath } from '../output.ts';
import { type Finding, fail, ok, orFine, warn } from './finding.ts';

const edit = ({ config }: Paths): string => `\`\${EDITOR:-vi} ${quote(config)}\``;

/** A broken config gives way to the defaults, so that the other checks can run. */
export function checkConfig(paths: Paths): { settings: Settings; findings: Finding[] } {
  try {
    const settings = loadSettings(paths.config);
    const unknown = settings.warnings.map((text) => warn('config', text, `Correct or remove it: ${edit(paths)}.`));
    const fine = existsSync(paths.config) ? 'is valid' : 'does not exist, so the defaults apply';
    return { settings, findings: orFine(unknown, 'config', `${shortPath(paths.config)} ${fine}.`) };
  } catch (error) {
    const fix = `Correct it: ${edit(paths)}. The checks below assume the defaults.`;
    return { settings: loadSettings(devNull), findings: [fail('config', messageOf(error), fix)] };
  }
}

/** A misspelt id or folder makes a reserve or a rule apply to nothing. */
export function checkConfigNames({ config, db, paths, env }: Pool): Finding[] {
  const known = listAccounts(db).map(({ id }) => id);
  const named = [...Object.keys(config.accounts), ...Object.values(config.workspaces).flatMap((rule) => rule.accounts)];
  const accounts = [...new Set(named)]
    .filter((id) => !known.includes(id))
    .map((id) =>
      fail(
        'config',
        `There is no account ${id}, which is named in ${tablesNaming(config, id).join(' and ')}.`,
        `Run \`aiq account add ${id.split('/').map(quote).join(' ')}\`, or correct the name: ${edit(paths)}.`,
      ),
    );
  const folders = Object.keys(config.workspaces)
    .filter((folder) => !existsSync(expandHome(folder, env)))
    .map((folder) =>
      warn('config', `[workspaces] has a rule for ${folder}, which does not exist.`, `Check the path: ${edit(paths)}.`),
    );
  return [...accounts, ...folders];
}

function openChecked(paths: Paths): Db {
  const db = openDatabase(paths);
  if (db.sql<string>('PRAGMA quick_check(1)').pluck().get() === 'ok') return db;
  db.close();
  throw Object.assign(new Error('it failed its check'), { code: 'SQLITE_CORRUPT' });
}

function databaseFix(error: unknown, { data, database }: Paths): string | null {
  if (isUserError(error)) return null;
  if (!/CORRUPT|NOTADB/.test(String((error as { code?: string }).code)))
    return `Make ${data} a folder that you can write to, on a disk with room: \`ls -ld ${quote(data)}; df -h\`.`;
  const aside = quote(`${data}/damaged-${Date.now()}`);
  return `Run \`aiq daemon stop; mkdir ${aside} && mv ${quote(database)}* ${aside}\`.`;
}

export function checkData(paths: Paths): { db: Db | null; findings: Finding[] } {
  const { data, database } = paths;
  try {
    const db = openChecked(paths);
    const finding =
      statSync(data).mode & 0o077
        ? fail('data', `Other users can look into ${shortPath(data)}.`, `Run \`chmod 700 ${quote(data)}\`.`)
        : ok('data', `${shortPath(data)} is private, and its database is sound.`);
    return { db, findings: [finding] };
  } catch (error) {
    const message = `${storageProblem(error, database) ?? messageOf(error)} No account was checked.`;
    return { db: null, findings: [fail('data', message, databaseFix(error, paths))] };
  }
}
