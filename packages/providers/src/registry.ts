import { refusal } from '@aiq/core/errors';
import { agy } from './agy/provider.ts';
import { claude } from './claude/provider.ts';
import { codex } from './codex/provider.ts';
import { codexSandbox } from './codex/sandbox.ts';
import { gemini } from './gemini/provider.ts';
import { profileOf } from './profiles.ts';
import type { LongSupport, Provider } from './provider.ts';

export const PROVIDERS: Provider[] = [claude, { ...codex, ...codexSandbox }, gemini, agy];

export function providerOf(name: string): Provider {
  const known = profileOf(name).name;
  const provider = PROVIDERS.find((candidate) => candidate.name === known);
  if (!provider) throw new Error(`${known} has a profile but is not registered`);
  return provider;
}

export function longSupportOf(name: string): LongSupport {
  const { long, label } = providerOf(name);
  if (!long) throw refusal('bad-flags', `${label} cannot carry a long session. It can work for \`aiq queue\`.`);
  return long;
}
