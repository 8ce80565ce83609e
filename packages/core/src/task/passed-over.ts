/** Says why a milestone does not run on the account that the pool ranks first. */

import { rankForWorkers } from '../dispatch.ts';
import { withoutConsentKey } from '../spending/billing.ts';
import { plainNeed } from '../standing.ts';
import type { PassedOver, TaskWorld } from './protocol.ts';
import type { Offer } from './seats.ts';
import type { Task } from './state.ts';

/** Every milestone's history keeps them, and the first few explain the choice. */
const MOST_NAMED = 3;

function whyNotThere({ account, standing, price }: Offer, choice: Offer, task: Task): string {
  const { id, provider } = choice.account;
  if (standing.slots <= 0) return withoutConsentKey(standing.reason ?? 'it has no free worker');
  if (price) return choice.price ? `you approved the run on ${id}` : `a run there needs your approval, as ${price.why}`;
  if (standing.reason) return withoutConsentKey(standing.reason);
  if (task.stuck?.remedy === 'replace' && account.provider === task.stuck.tool) return "its tool's agent was stuck";
  if (id === task.seat?.account && task.conversation) return `the task keeps its conversation on ${id}`;
  if (task.ordered && account.provider !== provider) return `you named ${provider} before ${account.provider}`;
  return "it ranks lower for the task's model";
}

/** The accounts of the task's tools that `aiq status` would list before `choice`. */
export function passedOver(task: Task, offers: Offer[], choice: Offer, world: TaskWorld): PassedOver[] {
  const ranked = rankForWorkers(world.accounts, plainNeed(task.tools), world.rules, world.policy, world.now);
  const ids = ranked.map(({ account }) => account.id);
  return ids
    .slice(0, Math.min(MOST_NAMED, ids.indexOf(choice.account.id)))
    .flatMap((id) => offers.filter(({ account }) => account.id === id))
    .map((offer) => ({ account: offer.account.id, reason: whyNotThere(offer, choice, task) }));
}
