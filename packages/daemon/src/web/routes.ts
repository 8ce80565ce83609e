import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isUserError, UserError } from '@aiq/core/errors';
import { HOUR } from '@aiq/core/time';
import { statusDocument } from '@aiq/pool/status-document';
import type { HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { getMimeType } from 'hono/utils/mime';
import type { OperationName } from '../api/operations.ts';

import { readTaskLog, taskDetail } from '../queue/view.ts';
import type { Browsers } from './browsers.ts';
import { accountReadings, sessionHistory } from './details.ts';
import { originOf } from './guard.ts';
import { randomSecret, redeemLink } from './links.ts';
import { overview } from './overview.ts';
import { contentPolicy, pageHtml } from './page.ts';
import type { SiteParts } from './parts.ts';

/** The operations that the page may ask for. */
const PAGE_OPERATIONS = [
  'long.drain',
  'long.stop',
  'long.say',
  'queue.add',
  'queue.approve',
  'queue.decline',
  'queue.answer',
  'queue.pause',
  'queue.resume',
  'queue.retry',
  'queue.cancel',
] as const satisfies OperationName[];
export type PageOperation = (typeof PAGE_OPERATIONS)[number];

const ASSETS = ['app.js', 'app.css', 'screen.js', 'icon.svg'];
/** In KB. Anyone may try to sign in, and that takes one code. The rest has room for the longest goal or message. */
const LARGEST_BODY = { signIn: 1, operation: 2048 };
/** Some hundreds of lines. `aiq queue logs` has the rest. */
const LOG_TAIL_BYTES = 64 * 1024;

const limitTo = (kb: number) =>
  bodyLimit({ maxSize: kb * 1024, onError: (c) => c.json({ error: `A request can be ${kb} KB at most.` }, 413) });

const bodyOf = (c: Context): Promise<Record<string, unknown> | null> =>
  c.req.json().catch(() => {
    throw new UserError('The request is not JSON.');
  });

export function createRoutes(parts: SiteParts, assets: string, browsers: Browsers, signOut: () => void) {
  const { daemon, perform, failureOf, report } = parts;
  const { pool } = daemon;
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.onError((error, c) => c.json(failureOf(error), isUserError(error) ? 400 : 500));
  app.notFound((c) => c.json({ error: 'There is nothing at this address.' }, 404));

  app.get('/', (c) => {
    const nonce = randomSecret();
    return c.html(pageHtml(nonce), 200, { 'content-security-policy': contentPolicy(nonce) });
  });
  for (const name of ASSETS) {
    app.get(`/assets/${name}`, async (c) =>
      c.body(await readFile(join(assets, name), 'utf8'), 200, { 'content-type': getMimeType(name) ?? '' }),
    );
  }

  // No form on another page can send this type.
  app.post('/api/*', async (c, next) =>
    c.req.header('content-type')?.startsWith('application/json')
      ? next()
      : c.json({ error: 'A request must be application/json.' }, 415),
  );
  app.post('/api/sign-in', limitTo(LARGEST_BODY.signIn), async (c) =>
    redeemLink(pool.db, String((await bodyOf(c))?.code), Date.now())
      ? c.json(browsers.signIn(originOf(c.env.incoming)))
      : c.json({ error: 'This link has been used, or has expired. Run `aiq ui` for another.' }, 401),
  );

  // All that follows needs the secret.
  app.use(async (c, next) => {
    const token = /^Bearer (.+)$/.exec(c.req.header('authorization') ?? '')?.[1] ?? '';
    if (!browsers.accepts(token, originOf(c.env.incoming)))
      return c.json({ error: 'Run `aiq ui` to sign in.', challenge: browsers.challenge }, 401);
    daemon.refresh();
    return next();
  });

  app.get('/api/state', (c) => c.json(statusDocument(pool, Date.now())));
  app.get('/api/overview', (c) => c.json(overview(parts, Date.now())));
  app.get('/api/readings/:account/:hours{\\d{1,4}}', (c) =>
    c.json(accountReadings(pool.db, c.req.param('account'), Date.now() - Number(c.req.param('hours')) * HOUR)),
  );
  app.get('/api/sessions/:id', (c) => c.json(sessionHistory(pool.db, c.req.param('id'))));
  app.get('/api/sessions/:id/report', async (c) => c.json(await report(c.req.param('id'))));
  app.get('/api/tasks/:id', (c) => {
    const task = taskDetail(pool.db, c.req.param('id'), Date.now());
    return task ? c.json(task) : c.notFound();
  });
  app.get('/api/tasks/:id/log', (c) => c.json(readTaskLog(pool.paths, c.req.param('id'), -LOG_TAIL_BYTES)));

  for (const name of PAGE_OPERATIONS) {
    app.post(`/api/do/${name}`, limitTo(LARGEST_BODY.operation), async (c) =>
      c.json({ result: await perform(name, await bodyOf(c)) }),
    );
  }
  app.post('/api/sign-out', (c) => {
    signOut();
    return c.json({});
  });
  return app;
}
