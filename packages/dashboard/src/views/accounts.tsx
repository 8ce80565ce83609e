import type { AccountReadings } from '@aiq/api/documents/details';
import type { Overview } from '@aiq/api/documents/overview';
import type { AccountStatus } from '@aiq/api/documents/status';
import { windowName } from '@aiq/core/quota';
import { count } from '@aiq/core/text';
import { HOUR } from '@aiq/core/time';
import { useState } from 'preact/hooks';
import { useResource } from '../connection.ts';
import { forecast, PACE_MS } from '../forecast.ts';
import { clock, duration, sentence } from '../format.ts';
import { CopyCommand } from '../parts/actions.tsx';
import { Card, Choice, Empty, Facts, Loaded, Pill, Row, Split, Words } from '../parts/basics.tsx';
import { Chart } from '../parts/chart.tsx';
import { Meters } from '../parts/meters.tsx';
import { href, useChosen } from '../route.ts';

const RANGES = { '12 h': 12, '24 h': 24, '7 d': 168, '30 d': 720 };

export const needsSignIn = ({ enabled, login }: AccountStatus): boolean =>
  enabled && (login === 'signed-out' || login === 'metered');

export const SignIn = ({ account }: { account: AccountStatus }) => (
  <CopyCommand command={`aiq account login ${account.id}`} />
);

function Standing({ account, now }: { account: AccountStatus; now: number }) {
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
    return <Empty text="No account yet. Add one for each subscription." command="aiq account add claude work" />;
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
        <Empty text="There is no reading to draw yet." command={`aiq account poll ${account.id}`} />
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
  const shared = leases.session + leases.interactive + leases.worker;
  return (
    <Card title={`Why it ranks ${rank} of ${of}`}>
      <div class="body">
        <p class="soft">
          {reason && <Words text={`${sentence(reason)} `} />}A new worker takes an account with room, if possible one
          that no session is using, and then the highest score. The score favours quota that would soon expire unused.
        </p>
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

function Account({ account, overview: { now, accounts } }: { account: AccountStatus; overview: Overview }) {
  const { id, email, plan, can_bill, reserve_pct, same_login_as, polled_at, problem } = account;
  return (
    <>
      <section class="card body">
        <div class="title">
          <h1>{id}</h1>
          <Standing account={account} now={now} />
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
        {needsSignIn(account) && (
          <div class="actions">
            <SignIn account={account} />
          </div>
        )}
        <Meters account={account} now={now} large />
      </section>
      <Use account={account} now={now} />
      <Ranking account={account} of={accounts.length} />
    </>
  );
}

export function Accounts({ overview, id }: { overview: Overview; id?: string }) {
  const { accounts, now } = overview;
  const account = useChosen(accounts, id);
  const list = (
    <Card title="Accounts" aside={<small>best first</small>}>
      <AccountRows accounts={accounts} now={now} current={account?.id} />
    </Card>
  );
  if (accounts.length === 0) return list;
  return (
    <Split list={list} chosen={id !== undefined} back={href('accounts')}>
      {account ? <Account account={account} overview={overview} /> : <Empty text={`There is no account "${id}".`} />}
    </Split>
  );
}
