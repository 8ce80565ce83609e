import { closeSync, constants, openSync, writeSync } from 'node:fs';

/** What opening or writing a FIFO gives while no listener holds it. */
const NO_LISTENER = ['ENOENT', 'ENXIO', 'EPIPE'];

/** Wakes the hook script that waits on this FIFO, if there is one. */
export function signalFifo(fifo: string): void {
  let file: number | undefined;
  try {
    file = openSync(fifo, constants.O_WRONLY | constants.O_NONBLOCK);
    writeSync(file, '\n');
  } catch (error) {
    if (!NO_LISTENER.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
