/** The commands that aiq ended with a launch, those that it left running, and the prompts that the agent had scheduled. */
export type Leftovers = Record<'ended' | 'left' | 'scheduled', string[]>;

export const NO_LEFTOVERS: Leftovers = { ended: [], left: [], scheduled: [] };
