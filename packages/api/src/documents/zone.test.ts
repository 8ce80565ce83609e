import { expect, onTestFinished, test, vi } from 'vitest';
import { localZone } from './zone.ts';

test('has each change of the clocks, to the minute', () => {
  vi.stubEnv('TZ', 'Europe/Berlin');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(localZone(Date.parse('2027-03-01T12:34:56.789Z'))).toEqual([
    [0, 60],
    [Date.parse('2026-03-29T01:00Z'), 120],
    [Date.parse('2026-10-25T01:00Z'), 60],
    [Date.parse('2027-03-28T01:00Z'), 120],
  ]);
});
