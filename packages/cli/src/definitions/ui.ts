import type { Command } from 'commander';

export function defineUi(_parent: Command): void {}
