import { sandbox } from '@aiq/os/fixtures/sandbox';
import { openPool } from '@aiq/pool/pool';
import { addPending, listPending } from '@aiq/store/outbox';
import { expect, test, vi } from 'vitest';
import { createOutbox } from './outbox.ts';
import { createServices } from './services.ts';

test('a failure is tried again at the pulse, with a finished action not done twice and nothing else held up', async () => {
  const { home, env } = sandbox();
  const services = createServices(openPool({ ...env, AIQ_DATA_DIR: home }), { error() {} });
  const { pool, events, retries } = services;
  const performed = [];
  let diskIsFull = true;
  const outbox = createOutbox(services, {
    lanes: { first: 'lane', second: 'lane' },
    essential: [],
    perform: async (_owner, { type }) => void performed.push(type),
    conclude(_owner, { type }, _outcome, remove) {
      if (type === 'first' && diskIsFull) throw new Error('full');
      remove();
    },
  });
  events.prependListener('pulse', () => {
    throw new Error('a listener with a fault');
  });
  for (const type of ['first', 'second']) outbox.run({}, addPending(pool.db, 'owner', { type }));
  await outbox.settled('owner', 'lane');
  expect([listPending(pool.db).length, retries.isHealthy()]).toEqual([1, false]);
  expect(retries.trouble()).toBeNull();
  events.emit('pulse');
  await vi.waitFor(() => expect(retries.trouble()).toMatch(/first for owner: full$/));

  diskIsFull = false;
  events.emit('pulse');
  await vi.waitFor(() => expect(retries.isHealthy()).toBe(true));
  expect([listPending(pool.db), performed, retries.trouble()]).toEqual([[], ['first', 'second'], null]);
});
