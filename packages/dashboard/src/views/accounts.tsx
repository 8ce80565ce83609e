import type { AccountReadings } from '@aiq/api/documents/details';
import type { Overview } from '@aiq/api/documents/overview';
import type { AccountStatus } from '@aiq/api/documents/status';
import { windowName } from '@aiq/core/quota';
import { count } from '@aiq/core/text';
import { HOUR } from '@aiq/core/time';
import { useState } from 'preact/hooks';
import { perform } from '../api.ts';
import { useResource } from '../connection.ts';
import { forecast, PACE_MS } from '../forecast.ts';
import { clock, duration, sentence } from '../format.ts';
import { Action } from '../parts/actions.tsx';
import { Card, Choice, Empty, Facts, Loaded, Pill, Row, Split, Words } from '../parts/basics.tsx';
import { Chart } from '../parts/chart.tsx';
import { Meters } from '../parts/meters.tsx';
import { href, useChosen } from '../route.ts';
import { AccountSignIn } from './account-sign-in.tsx';

const RANGES = { '12 h': 12, '24 h': 24, '7 d': 168, '30 d': 720 };

export const needsSignIn = ({ enabled, login }: AccountStatus): boolean =>
  enabled && (login === 'signed-out' || login === 'metered');

export const SignIn = ({ account }: { account: AccountStatus }) => (
  <a class={needsSignIn(account) ? 'button primary' : 'button'} href={href('accounts', account.id, 'sign-in')}>
    {account.login === 'ok' ? 'Sign in again' : 'Sign in'}
  </a>
);

export const AddAccountLink = () => (
  <a class="button" href={href('accounts', 'new')}>
    Add account
  </a>
);

/** Why a task asks before it runs on the account, if it does. */
function billing({ can_bill, enabled, login }: AccountStatus): { tag: string; why: string } | null {
  if (can_bill) return { tag: 'can bill', why: 'It has paid usage switched on' };
  const isInDoubt = can_bill === null && enabled && login === 'ok';
  return isInDoubt ? { tag: 'may bill', why: 'aiq cannot tell whether it has paid usage switched on' } : null;
}

function Standing({ account, now }: { account: AccountStatus; now: number }) {
  const bills = billing(account);
  return (
    <span class="standing">
      <State account={account} now={now} />
      {bills && (
        <span class="tag" title={`${bills.why}.`}>
          {bills.tag}
        </span>
      )}
    </span>
  );
}

function State({ account, now }: { account: AccountStatus; now: number }) {
  const { enabled, login, leases, eligible, back_at, verdict } = account;
  if (!enabled) return <Pill state="disabled" />;
  if (needsSignIn(account)) return <Pill state={login} tone="bad" />;
  if (verdict === 'low') return <Pill state="low" tone="warn" />;
  if (back_at) return <Pill state={`back ${clock(back_at, now)}`} tone="warn" />;
  if (leases.session + leases.interactive + leases.worker > 0) return <Pill state="in use" tone="busy" />;
  return eligible ? <Pill state="ready" tone="good" /> : <Pill state="not ready" tone="warn" />;
}

export function AccountRows({ accounts, now, current }: { accounts: AccountStatus[]; now: number; current?: string }) {
  if (accounts.length === 0)
    return <Empty text="No account yet. Add one for each subscription, here or with `aiq account add`." />;
  return (
    <>
      {accounts.map((account) => (
        <Row key={account.id} class="account-row" to={href('accounts', account.id)} current={account.id === current}>
          <div class="account-name">
            <strong class="clip" title={account.id}>
              <span class="rank">{account.rank}</span>
              {account.id}
            </strong>
            <Standing account={account} now={now} />
          </div>
          <Meters account={account} now={now} />
        </Row>
      ))}
    </>
  );
}

function Forecasts({ windows, now }: { windows: AccountReadings; now: number }) {
  const lines = windows.flatMap(({ window, readings }) => {
    const [at, pct] = forecast(window, readings, now) ?? [];
    if (at === undefined || pct === undefined) return [];
    const name = `the ${windowName(window)} window`;
    return pct < 100
      ? `${name} reaches ${Math.round(pct)}% by its reset`
      : `${name} is full at ${clock(at, now)}, ${duration((window.resetsAt ?? at) - at)} before its reset`;
  });
  return (
    <p class="soft">
      {lines.length > 0 ? `At this pace (dashed) ${lines.join('; ')}.` : 'No forecast: no window is filling.'}
    </p>
  );
}

function Use({ account, now }: { account: AccountStatus; now: number }) {
  const [hours, setHours] = useState(12);
  const path = `readings?id=${encodeURIComponent(account.id)}&hours=${Math.max(hours, PACE_MS.weekly / HOUR)}`;
  const readings = useResource<AccountReadings>(
    path,
    account.windows.map(({ used_pct, resets_at }) => [used_pct, resets_at]).join(),
  );
  return (
    <Card title="Use over time" aside={<Choice label="Range" options={RANGES} value={hours} onChange={setHours} />}>
      {account.windows.length === 0 ? (
        <Empty text="There is no reading to draw yet." />
      ) : (
        <div class="body chart-room">
          <Loaded from={readings}>
            {(windows) => (
              <>
                <Chart windows={windows} range={hours * HOUR} now={now} />
                <Forecasts windows={windows} now={now} />
              </>
            )}
          </Loaded>
        </div>
      )}
    </Card>
  );
}

function Ranking({ account, of }: { account: AccountStatus; of: number }) {
  const { rank, score, terms, leases, reason } = account;
  const bills = billing(account);
  const shared = leases.session + leases.interactive + leases.worker;
  return (
    <Card title={`Why it ranks ${rank} of ${of}`}>
      <div class="body">
        <p class="soft">
          {reason && <Words text={`${sentence(reason)} `} />}A new worker takes an account with room, if possible one
          that no session is using, and then the highest score. The score favours quota that would soon expire unused.
        </p>
        {bills && (
          <p>
            {bills.why}, so a task passes it over for any account that cannot bill, and otherwise asks you before it
            runs here.
          </p>
        )}
        <table>
          <thead>
            <tr>
              <th>Window</th>
              <th>Left</th>
              <th>÷ hours to reset</th>
              <th>× weight</th>
              <th>Points</th>
            </tr>
          </thead>
          <tbody>
            {terms.map((term) => (
              <tr key={term.key}>
                <td>
                  {windowName(term)} {!term.known && <small>unknown, counts as half</small>}
                </td>
                <td>{Math.round(term.left_pct)}%</td>
                <td>{term.hours.toFixed(1)}</td>
                <td>{term.weight}</td>
                <td>{term.value.toFixed(1)}</td>
              </tr>
            ))}
            <tr>
              <td colSpan={4}>
                <strong>Score</strong>{' '}
                {shared > 0 && <small>{`divided by ${1 + shared}, for ${count(shared, 'lease')}`}</small>}
              </td>
              <td>
                <strong>{score.toFixed(1)}</strong>
              </td>
            </tr>
          </tbody>
        </table>
      </div>
    </Card>
  );
}

function Account({ account, overview, tab }: { account: AccountStatus; overview: Overview; tab?: string }) {
  const { now, accounts, accountProviders } = overview;
  const { id, enabled, email, plan, can_bill, reserve_pct, same_login_as, polled_at, problem } = account;
  return (
    <>
      <section class="card body">
        <div class="title">
          <h1>{id}</h1>
          <Standing account={account} now={now} />
          <div class="actions">
            {tab !== 'sign-in' && <SignIn account={account} />}
            <Action label="Poll" title="Read its quota now" action={() => perform('account.poll', { id })} />
            <Action
              label={enabled ? 'Disable' : 'Enable'}
              action={() => perform('account.set', { id, enabled: !enabled })}
            />
          </div>
        </div>
        <Facts
          of={{
            Login: email,
            Plan: plan,
            'Paid usage': can_bill !== null && (can_bill ? 'on at the vendor' : 'off'),
            Reserve: reserve_pct > 0 && `${reserve_pct}%`,
            'Same quota as': same_login_as.join(', '),
            'Last poll': polled_at && clock(polled_at, now),
          }}
        />
        {problem && (
          <p class="callout warn">
            <span>
              <Words text={sentence(problem)} />
            </span>
          </p>
        )}
        <Meters account={account} now={now} large />
      </section>
      {tab === 'sign-in' && <AccountSignIn account={id} providers={accountProviders} />}
      <Use account={account} now={now} />
      <Ranking account={account} of={accounts.length} />
    </>
  );
}

export function Accounts({ overview, id, tab }: { overview: Overview; id?: string; tab?: string }) {
  const { accounts, now, accountProviders } = overview;
  // With no account it opens on the form, which must stay when the account that it adds arrives.
  const [wasEmpty] = useState(accounts.length === 0);
  const shown = id ?? (wasEmpty ? 'new' : undefined);
  const account = useChosen(accounts, shown);
  const controls = (
    <div class="actions">
      {accounts.length > 1 && <Action label="Poll all" kind="plain" action={() => perform('account.poll', {})} />}
      <AddAccountLink />
    </div>
  );
  const list = (
    <Card title="Accounts" aside={controls}>
      <AccountRows accounts={accounts} now={now} current={account?.id} />
    </Card>
  );
  return (
    <Split list={list} chosen={id !== undefined} back={href('accounts')}>
      {account && <Account key={account.id} account={account} overview={overview} tab={tab} />}
      {shown === 'new' && <AccountSignIn providers={accountProviders} />}
      {!account && shown !== 'new' && <Empty text={`There is no account "${id}".`} />}
    </Split>
  );
}
