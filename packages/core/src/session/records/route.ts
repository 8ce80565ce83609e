import type { Obstacle } from '../../standing.ts';
import { backoff, MINUTE, SECOND } from '../../time.ts';
import type { Route } from '../state.ts';

/** An account on which a launch failed is passed over for ever longer, since most causes pass, as an update does. */
const SET_ASIDE_MS = { first: 4 * SECOND, firstAfterLaunch: MINUTE, most: 30 * MINUTE };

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
  const times = route.obstacles[account]?.times ?? 0;
  const first = obstacle.kind === 'dialog' ? SET_ASIDE_MS.firstAfterLaunch : SET_ASIDE_MS.first;
  const until = now + backoff(2 * times, first, SET_ASIDE_MS.most);
  route.obstacles = { ...route.obstacles, [account]: { ...obstacle, until, times: times + 1 } };
  route.preferred = null;
}

/** The model has answered there, so a later failure starts with a short pause again. What would bill may do so again. */
export function clearObstacle(route: Route, account: string): void {
  const { [account]: cleared, ...rest } = route.obstacles;
  if (cleared?.kind !== 'billing') route.obstacles = rest;
}

export function replaceObstacles(route: Route, obstacles: Route['obstacles']): void {
  route.obstacles = obstacles;
}

export function tieTo(route: Route, account: string | null): void {
  route.tiedTo = account;
}

export function setDraining(route: Route, draining: boolean): void {
  route.draining = draining;
}
