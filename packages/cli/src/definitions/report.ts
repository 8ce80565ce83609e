import type { Command } from 'commander';

export function defineReport(_parent: Command): void {}
