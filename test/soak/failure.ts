import { postMortem } from '@aiq/rehearsal/post-mortem';
import type { World } from '@aiq/rehearsal/world';

export async function reportFailure(w: World, seed: number, error: unknown): Promise<void> {
  process.exitCode = 1;
  console.error(`Failed with seed ${seed}: ${(error as Error).message}`);
  for (const { title, lines } of await postMortem(w, 30)) console.error(`── ${title}\n${lines.join('\n')}`);
}
