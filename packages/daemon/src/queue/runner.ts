import type { Services } from '../daemon.ts';

export type Queue = ReturnType<typeof createQueue>;

export function createQueue(_services: Services) {
  return { recover(): void {}, async close(): Promise<void> {}, isHealthy: (): boolean => true };
}
