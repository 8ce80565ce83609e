import type { World } from '@aiq/rehearsal/world';
import { createWorld } from '../support/checkout.ts';

/** Runs `measure` in a fresh world. No sampler runs there, since it would take time from what is measured. */
export async function inWorld<T>(measure: (w: World) => Promise<T>): Promise<T> {
  const w = await createWorld();
  try {
    return await measure(w);
  } catch (error) {
    throw new Error(`${(error as Error).message} [${w.trace()}]`);
  } finally {
    await w.close();
  }
}
