import type { Obstacle } from '../../standing.ts';
import { MINUTE } from '../../time.ts';
import type { Route } from '../state.ts';

/** How long an account on which a launch failed is passed over. */
const SET_ASIDE_MS = 30 * MINUTE;

/** A launch or a wake is on its way to this account, so the wish to leave another is met. */
export function useAccount(route: Route, account: string): void {
  Object.assign(route, { account, avoided: null, draining: false });
}

export function preferAccount(route: Route, account: string | null): void {
  route.preferred = account;
}

/** The work goes on elsewhere if it can, even if the user or an earlier step had chosen this account. */
export function avoidAccount(route: Route, account: string | null): void {
  route.avoided = account;
  route.preferred = null;
}

export function setAside(route: Route, account: string, obstacle: Obstacle, now: number): void {
  route.obstacles = { ...route.obstacles, [account]: { ...obstacle, until: now + SET_ASIDE_MS } };
  route.preferred = null;
}

export function tieTo(route: Route, account: string | null): void {
  route.tiedTo = account;
}

export function setDraining(route: Route, draining: boolean): void {
  route.draining = draining;
}
