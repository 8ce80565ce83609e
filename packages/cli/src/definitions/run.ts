import type { Command } from 'commander';

export function defineRun(_parent: Command, _native: string[]): void {}
