import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changeIntent, type Intent, NO_INTENT, PERMISSIONS } from './intent.ts';

const sandboxed: Intent = { ...NO_INTENT, permission: 'sandbox' };

test("no run of a CLI's own modes lifts the sandbox, and the last one narrows it if it is narrower", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...PERMISSIONS), { minLength: 1 }), (modes) => {
      const intent = modes.reduce(
        (at, mode) => changeIntent(at, 'north', { permission: mode, spelling: { mode } }),
        sandboxed,
      );
      expect(intent.permission).toBe('sandbox');
      expect(intent.narrowedTo).toBe(['read-only', 'ask'].find((mode) => mode === modes.at(-1)));
    }),
    { seed: 1 },
  );
});

test("aiq's own flag replaces the sandbox", () => {
  expect(changeIntent(sandboxed, 'north', { permission: 'bypass', spelling: { mode: undefined } }).permission).toBe(
    'bypass',
  );
});
