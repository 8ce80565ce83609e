/** The accounts as `aiq status` and `aiq top` draw them. */

import type { AccountStatus, WindowStatus } from '@aiq/api/documents/status';
import { windowName } from '@aiq/core/quota';
import { count } from '@aiq/core/text';
import { colour, plain } from '../output.ts';
import { clock, duration, flow, hang, sentence, wrap } from './layout.ts';

export const NO_ACCOUNTS = [
  'There are no accounts yet.',
  '`aiq account add claude main --current` adopts the login that you already have.',
  '`aiq account add claude work` signs in another.',
];

export function loginWords({
  login,
  email,
  plan,
  problem,
}: Pick<AccountStatus, 'login' | 'email' | 'plan' | 'problem'>): string {
  if (login === 'ok') return plain(`signed in${email ? ` as ${email}` : ''}${plan ? ` (${plan})` : ''}`);
  if (login === 'signed-out') return 'signed out';
  const why = problem ? plain(`: ${problem}`) : '';
  if (login === 'changed') return `signed in as someone else${why}`;
  return login === 'metered' ? `billed per request${why}` : `not checked${why}`;
}

export interface Frame {
  width: number;
  now: number;
}

/** A cell is 5% at the widest, and below the narrowest a bar shows nothing that the figure does not. */
const BAR = { widest: 20, narrowest: 5 };
const FULL_PCT = { warm: 75, hot: 90 };
/** The widths of ` 100% used`, `  resets Jan 19 09:00` and ` (in 23h 59m)`. */
const WIDTHS = { figure: 10, reset: 21, countdown: 13 };

const usedOf = ({ left_pct }: WindowStatus): number => 100 - left_pct;

/** Only an unused window looks empty, and only a spent one looks full. */
const scaled = (used: number, most: number): number =>
  used <= 0 ? 0 : used >= 100 ? most : Math.min(most - 1, Math.max(1, Math.round((used / 100) * most)));

function gauge(window: WindowStatus, cells: number): string {
  const used = usedOf(window);
  const filled = scaled(used, cells);
  const heat = used >= FULL_PCT.hot ? colour.red : used >= FULL_PCT.warm ? colour.yellow : colour.green;
  const bar = (window.stale ? colour.dim : heat)('█'.repeat(filled)) + colour.dim('░'.repeat(cells - filled));
  return `${bar} ${String(scaled(used, 100)).padStart(3)}% used`;
}

function resetWords({ resets_at, has_reset }: WindowStatus, now: number, countdown: boolean): string {
  if (resets_at === null) return '';
  if (has_reset) return `reset at ${clock(resets_at, now)}`;
  return `resets ${clock(resets_at, now)}${countdown ? ` (in ${duration(Date.parse(resets_at) - now)})` : ''}`;
}

/** One window behind a label. As room runs out the countdown goes, then the bar shrinks, then the reset moves down. */
function windowLines(label: string, labelWidth: number, window: WindowStatus, { width, now }: Frame): string[] {
  const room = width - labelWidth - WIDTHS.figure;
  const stacked = room - WIDTHS.reset < BAR.narrowest;
  const cells = Math.max(BAR.narrowest, Math.min(BAR.widest, stacked ? room : room - WIDTHS.reset));
  const reset = resetWords(window, now, room - cells >= WIDTHS.reset + WIDTHS.countdown);
  if (!reset) return [label + gauge(window, cells)];
  if (stacked) return hang(label, [gauge(window, cells), colour.dim(reset)], labelWidth);
  return [`${label}${gauge(window, cells)}  ${colour.dim(reset)}`];
}

function stateOf({ enabled, login, verdict, eligible }: AccountStatus): [string, (text: string) => string] {
  if (!enabled) return ['disabled', colour.dim];
  if (login === 'signed-out') return ['signed out', colour.red];
  if (verdict === 'ready') return eligible ? ['ready', colour.green] : ['busy', colour.yellow];
  return verdict === 'low' ? ['low', colour.yellow] : ['out', colour.red];
}

function ageWords({ windows, quota }: AccountStatus, now: number): string {
  if (windows.length === 0 && quota === 'none') return 'no plan quota';
  if (windows.length === 0) return 'no reading';
  const age = now - Math.min(...windows.map(({ observed_at }) => Date.parse(observed_at)));
  return `read ${duration(age)} ago${windows.some(({ stale }) => stale) ? ', stale' : ''}`;
}

function factsOf(account: AccountStatus, now: number): string[] {
  const { pinned, leases, reserve_pct, can_bill, same_login_as } = account;
  return [
    pinned && 'pinned here',
    leases.session > 0 && count(leases.session, 'session'),
    leases.interactive > 0 && `${leases.interactive} interactive`,
    leases.worker > 0 && count(leases.worker, 'worker'),
    reserve_pct > 0 && `${reserve_pct}% reserve`,
    can_bill && 'can bill',
    ...same_login_as.map((id) => `same login as ${id}`),
    ageWords(account, now),
  ].filter((fact) => typeof fact === 'string');
}

function heading(account: AccountStatus, { width, now }: Frame): string[] {
  const [state, paint] = stateOf(account);
  const title = `${colour.bold(account.id)}  ${paint(state)}`;
  const facts = factsOf(account, now);
  const beside = facts.join(' · ');
  if (`${account.id}  ${state}  ${beside}`.length <= width) return [`${title}  ${colour.dim(beside)}`];
  return [title, ...flow(facts, width - 2, ' · ').map((line) => `  ${colour.dim(line)}`)];
}

function remarks({ reason, back_at, problem, login, verdict }: AccountStatus, now: number): string[] {
  const back = back_at ? ` ${verdict === 'low' ? 'More' : 'Back'} at ${clock(back_at, now)}.` : '';
  return [
    ...(reason ? [sentence(reason) + back] : []),
    ...(problem && login !== 'signed-out' ? [`Last poll: ${problem}.`] : []),
  ];
}

function explanation({ terms, leases, score, rank, worker_slots }: AccountStatus, nameWidth: number, width: number) {
  const busy = leases.session + leases.interactive + leases.worker;
  const rows = [
    ...terms.map(({ key, known, left_pct, hours, weight, value }, index) => [
      index === 0 ? 'terms' : '',
      `${windowName({ key })}: ${left_pct}% left ÷ ${hours} h × ${weight} = ${value}${known ? '' : ' (assumed: no fresh reading)'}`,
    ]),
    ['score', `their sum ÷ (1 + ${count(busy, 'agent')}) = ${score}`],
    ['rank', `${rank}, with ${count(worker_slots, 'free worker slot')}`],
  ];
  return rows.flatMap(([name = '', text = '']) =>
    hang(`  ${plain(name).padEnd(nameWidth)}  `, wrap(text, width - nameWidth - 4)).map(colour.cyan),
  );
}

/** Some lines for each account, with their bars lined up. */
export function accountBlocks(accounts: AccountStatus[], frame: Frame, explain = false): string[][] {
  const names = accounts.flatMap(({ windows }) => windows.map(windowName));
  const nameWidth = Math.max('score'.length, ...names.map(({ length }) => length));
  return accounts.map((account) => [
    ...heading(account, frame),
    ...account.windows.flatMap((window) =>
      windowLines(`  ${plain(window.name).padEnd(nameWidth)}  `, nameWidth + 4, window, frame),
    ),
    ...remarks(account, frame.now).flatMap((text) => hang('  ', wrap(text, frame.width - 2))),
    ...(explain ? explanation(account, nameWidth, frame.width) : []),
  ]);
}

/** One row for each account, with the fullest of the windows that all models share. */
export function accountRows(accounts: AccountStatus[], frame: Frame): string[] {
  const idWidth = Math.max(...accounts.map(({ id }) => id.length));
  const stateWidth = Math.max(...accounts.map((account) => stateOf(account)[0].length));
  return accounts.map((account) => {
    const [state, paint] = stateOf(account);
    const title = `${colour.bold(account.id.padEnd(idWidth))}  ${paint(state.padEnd(stateWidth))}  `;
    const [window] = account.windows.filter(({ scope }) => scope === 'all').sort((a, b) => a.left_pct - b.left_pct);
    if (!window) return title + colour.dim('no reading');
    const name = `${plain(window.name).padEnd('weekly'.length)}  `;
    return windowLines(title + name, idWidth + stateWidth + 4 + name.length, window, frame)[0] ?? '';
  });
}
