import type { Command } from 'commander';

export function defineQueue(_parent: Command): void {}
