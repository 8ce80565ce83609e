import type { Account, QuotaWindow } from '@aiq/core/account';
import type { Db } from './database.ts';

/** An account as it is stored. Its reserve and its consent come from the config, and its leases from their own table. */
export interface AccountRecord extends Omit<Account, 'reservePct' | 'extraUsage' | 'leases'> {
  home: { dir: string; shared: string; implicit: boolean };
  /** aiq made the home, and may delete it. */
  owned: boolean;
  /** Who the user added it as. Equal for accounts that draw on one quota. */
  identity: string | null;
  /** The home's login stamp when a poll last found out who is signed in. */
  loginStamp: string | null;
  email: string | null;
  plan: string | null;
  models: string[] | null;
  /** What the last poll had to complain of. */
  problem: string | null;
  polledAt: number | null;
  /** Polls in a row that gave no reading. */
  pollFailures: number;
}

export const listAccounts = (db: Db): AccountRecord[] =>
  db
    .sql<string>('SELECT account FROM accounts ORDER BY id')
    .pluck()
    .all()
    .map((json) => JSON.parse(json));

export function findAccount(db: Db, id: string): AccountRecord | undefined {
  const json = db.sql<string>('SELECT account FROM accounts WHERE id = ?').pluck().get(id);
  return json === undefined ? undefined : JSON.parse(json);
}

export function saveAccount(db: Db, account: AccountRecord): void {
  db.sql('INSERT INTO accounts VALUES (?, ?) ON CONFLICT DO UPDATE SET account = excluded.account').run(
    account.id,
    JSON.stringify(account),
  );
}

/** Changes an account in one transaction. One that was removed meanwhile stays removed. */
export function updateAccount(db: Db, id: string, change: (account: AccountRecord) => Partial<AccountRecord>): void {
  db.transaction(() => {
    const account = findAccount(db, id);
    if (account) saveAccount(db, { ...account, ...change(account) });
  });
}

/** Its readings and leases follow. */
export function changeAccountId(db: Db, from: string, to: Pick<AccountRecord, 'id' | 'name'>): void {
  db.transaction(() => {
    db.sql('UPDATE accounts SET id = ? WHERE id = ?').run(to.id, from);
    updateAccount(db, to.id, () => to);
  });
}

export function deleteAccount(db: Db, id: string): void {
  db.sql('DELETE FROM accounts WHERE id = ?').run(id);
}

export function addReading(db: Db, account: string, { key, observedAt, usedPct }: QuotaWindow): void {
  db.sql('REPLACE INTO readings VALUES (?, ?, ?, ?)').run(account, key, Math.round(observedAt), usedPct);
}

export const hasAccount = (db: Db, provider: string): boolean =>
  listAccounts(db).some((account) => account.provider === provider);
