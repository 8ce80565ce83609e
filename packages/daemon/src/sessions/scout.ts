/** Checks accounts ahead of need, so that a move finds its successor ready and asks no CLI anything. */

import { isUserError } from '@aiq/core/errors';
import { failuresOn } from '@aiq/core/session/state';
import type { Obstacle } from '@aiq/core/standing';
import { MINUTE } from '@aiq/core/time';
import { lostRuleObstacle, rulesFor } from '@aiq/pool/carried-rules';
import { cliFor, siblingHomes } from '@aiq/pool/clis';
import { guardPollSince } from '@aiq/pool/placement';
import { pollAccount, withAccount } from '@aiq/pool/poll';
import { type Pool, type PoolAccount, poolAccounts, requireAccount } from '@aiq/pool/pool';
import { sandboxFor } from '@aiq/pool/sandbox/policy';
import { chargeOf, strangerOn, unattendedCli } from '@aiq/pool/vetting';
import type { Readiness, SessionSetting } from '@aiq/providers/provider';
import { longSupportOf } from '@aiq/providers/registry';
import { requireConfinement } from '@aiq/runner/confinement';
import type { Services } from '../runtime/services.ts';
import { allowedFor, type Live } from './live.ts';

/** `since` is when its obstacle was first found, and `confined` whether it was for a launch in the sandbox. */
export type Finding = Omit<Readiness, 'obstacle'> & {
  obstacle: Obstacle | null;
  at: number;
  since: number;
  confined: boolean;
};
export type Scout = ReturnType<typeof createScout>;

/** A poll or a finding this young is not worth another process. */
const RECENT_MS = MINUTE;

const isConfined = ({ state }: Live): boolean => state.settings.intent.permission === 'sandbox';

function settingOf(pool: Pool, { spec, state, env }: Live, account: PoolAccount): SessionSetting {
  return {
    cwd: spec.cwd,
    hooksDir: pool.paths.hooks,
    intent: state.settings.intent,
    args: spec.args[account.provider] ?? [],
    siblings: siblingHomes(pool, account, env),
  };
}

/** With what takes time to work out. */
export async function fullSettingOf(pool: Pool, live: Live, account: PoolAccount): Promise<SessionSetting> {
  const { spec, state, env } = live;
  const sandbox = await sandboxFor(pool, state.settings.intent, { workspace: state.workspace, cwd: spec.cwd, env });
  return { ...settingOf(pool, live, account), sandbox, carried: rulesOn(pool, live, account).carried };
}

function rulesOn(pool: Pool, { spec, state, env }: Live, { provider }: PoolAccount) {
  const { providers, ordered, intent } = state.settings;
  const sources = ordered ? providers.slice(0, 1) : providers;
  return rulesFor(pool, provider, { sources, cwd: spec.cwd, env, intent, args: spec.args });
}

export function createScout({ pool, log, events }: Services) {
  const findings = new WeakMap<Live, Map<string, Finding>>();
  const findingsOf = (live: Live) =>
    findings.get(live) ?? (findings.set(live, new Map()).get(live) as Map<string, Finding>);

  /** Settings and logins can change at any time, and this reads only files, so every launch asks it anew. */
  async function vet(live: Live, account: PoolAccount): Promise<Obstacle | null> {
    const stranger = await strangerOn(pool, account, (id, since) => pollAccount(pool, id, live.env, since, true));
    if (stranger) return { kind: 'ruled-out', reason: stranger };
    const lost = !live.spec.namedProviders && rulesOn(pool, live, account).lost;
    if (lost) return lostRuleObstacle(lost);
    const cli = unattendedCli(pool, account, live.env);
    const { reason } = await chargeOf(pool, account, cli, settingOf(pool, live, account));
    return reason ? { kind: 'billing', reason } : null;
  }

  async function examine(live: Live, account: PoolAccount): Promise<Finding> {
    const confined = isConfined(live);
    const prepare = async () => {
      const setting = await fullSettingOf(pool, live, account);
      if (setting.sandbox) await requireConfinement([account.provider], live.env);
      return longSupportOf(account.provider).prepare(cliFor(pool, account, live.env), setting);
    };
    const look = async (): Promise<Readiness> => {
      const obstacle = await vet(live, requireAccount(pool, account.id));
      return obstacle ? { obstacle, asksPermission: false, prepared: null } : withAccount(pool, account.id, prepare);
    };
    const readiness = await look().catch((error) => {
      if (!isUserError(error)) throw error;
      return {
        obstacle: { kind: 'ruled-out', reason: error.message.replace(/\.$/, '') },
        asksPermission: false,
        prepared: null,
      } as const;
    });
    const known = findingsOf(live).get(account.id);
    const finding = { ...readiness, confined, at: Date.now(), since: known?.obstacle ? known.since : Date.now() };
    findingsOf(live).set(account.id, finding);
    return finding;
  }

  function candidates(live: Live): PoolAccount[] {
    const { state } = live;
    const allowed = allowedFor(pool.config, live);
    const usable = ({ id, provider, enabled }: PoolAccount) =>
      enabled &&
      state.settings.providers.includes(provider) &&
      !state.route.obstacles[provider] &&
      (allowed?.includes(id) ?? true);
    return poolAccounts(pool).filter(usable);
  }

  const lookingAgain = new WeakSet<Finding>();

  return {
    findings: findingsOf,

    takeOver: (live: Live, from: Live): void => void findings.set(live, findingsOf(from)),

    /** For a session that waits. An obstacle is looked at ever less often, the longer it has stood. */
    lookAgain(live: Live): void {
      for (const account of candidates(live)) {
        const known = findingsOf(live).get(account.id);
        if (!known?.obstacle || lookingAgain.has(known)) continue;
        if (Date.now() - known.at < Math.min(RECENT_MS, (known.at - known.since) / 2)) continue;
        lookingAgain.add(known);
        examine(live, account)
          .then(({ obstacle }) =>
            obstacle ? undefined : pollAccount(pool, account.id, live.env, Date.now() - RECENT_MS),
          )
          .then(() => events.emit('accounts', account.id))
          .catch((err) => log.warn({ err, account: account.id }, 'could not check an account'))
          .finally(() => lookingAgain.delete(known));
      }
    },

    obstacles: (live: Live): Record<string, Obstacle> =>
      Object.fromEntries([...findingsOf(live)].flatMap(([id, { obstacle }]) => (obstacle ? [[id, obstacle]] : []))),

    /** What a launch needs. An obstacle is looked at again, since the user may have cleared it. */
    async ready(live: Live, account: PoolAccount): Promise<Finding> {
      const known = findingsOf(live).get(account.id);
      const holds =
        known &&
        !known.obstacle &&
        known.confined === isConfined(live) &&
        live.state.failures.launches.length === 0 &&
        !(await vet(live, account));
      return holds ? known : examine(live, account);
    },

    async pollForGuard({ env }: Live, id: string): Promise<void> {
      await pollAccount(pool, id, env, guardPollSince(requireAccount(pool, id), Date.now()), true);
      events.emit('accounts', id);
    },

    /** Brings the readings and findings of the session's candidates up to date. It never rejects. */
    async survey(live: Live, only: (account: PoolAccount) => boolean = () => true): Promise<void> {
      const visit = async (account: PoolAccount) => {
        const known = findingsOf(live).get(account.id);
        // A launch that failed may have met a revoked login, which only a new poll shows.
        const doubtful =
          failuresOn(live.state, account.id) > 0 || (account.login !== 'ok' && live.state.counters.launches === 0);
        await pollAccount(pool, account.id, live.env, Date.now() - (doubtful ? 0 : RECENT_MS));
        if (!known || known.obstacle || Date.now() - known.at > RECENT_MS) await examine(live, account);
        events.emit('accounts', account.id);
      };
      const visits = candidates(live)
        .filter(only)
        .map((account) =>
          visit(account).catch((err) => log.warn({ err, account: account.id }, 'could not check an account')),
        );
      await Promise.all(visits);
    },
  };
}
