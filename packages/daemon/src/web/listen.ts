import type { Daemon } from '../daemon.ts';

/** Sets `daemon.url`. */
export async function serveDashboard(_daemon: Daemon): Promise<void> {}
