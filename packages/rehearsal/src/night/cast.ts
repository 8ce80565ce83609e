import type { Provider } from '../vendors.ts';
import type { AccountOptions } from '../world.ts';

/** The accounts of the night, in the order in which the work should reach them. */
export interface Cast {
  first: string;
  second: string;
  /** On the other provider, if its CLI is installed. */
  other: string | undefined;
  /** The one that is spent to the end and waited for. */
  last: string;
  accounts: (Required<Pick<AccountOptions, 'used' | 'paid' | 'cost'>> & { id: string })[];
}

/** A few steps from the wrap-up. It can bill, so that not paying is aiq's doing. */
const FIRST = { used: 88, cost: 1, paid: true };
const ROOMY = { used: 35, cost: 1, paid: false };
/** Room enough to be taken as a successor, and a burn that ends it in eight turns. */
const LAST = { used: 84, cost: 2, paid: false };

export function castFor(main: Provider, otherProvider: Provider | undefined): Cast {
  const [first, second] = [`${main}/home`, `${main}/work`];
  const other = otherProvider && `${otherProvider}/home`;
  const accounts = [
    { id: first, ...FIRST },
    { id: second, ...(other ? ROOMY : LAST) },
    ...(other ? [{ id: other, ...LAST }] : []),
  ];
  return { first, second, other, last: other ?? second, accounts };
}
