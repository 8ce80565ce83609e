import { redirectsBilling } from './profile.ts';
import type { Layer } from './settings.ts';

export const isOn = (value: unknown): boolean => !/^(|0|false|no|off)$/i.test(String(value ?? ''));

/** Why these settings would bill something other than the account's subscription. */
export function billingFault(layers: Layer[]): string | undefined {
  for (const { source, settings } of layers) {
    const variable = Object.entries(settings.env ?? {}).find(
      ([k, value]) => isOn(value) && redirectsBilling(k, `${value}`),
    );
    const key = settings.apiKeyHelper ? 'apiKeyHelper' : variable && `env.${variable[0]}`;
    if (key) return `${key} in ${source} would be billed instead of the subscription. Remove it.`;
  }
  return undefined;
}
