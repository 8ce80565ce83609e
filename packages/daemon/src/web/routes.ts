/** The HTTP side. It is plain node:http: a framework built on `fetch` would keep 6 MB more in the daemon for good. */

import { readFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { batchPage, itemList, itemPage } from '@aiq/api/documents/batch-page';
import { accountReadings, sessionHistory } from '@aiq/api/documents/details';
import { endedTasks } from '@aiq/api/documents/overview';
import { endedSummaries, sessionSummaryById } from '@aiq/api/documents/session-summary';
import { statusDocument } from '@aiq/api/documents/status';
import { taskStory } from '@aiq/api/documents/task-detail';
import { PAGE_OPERATIONS } from '@aiq/api/page';
import { isUserError, UserError } from '@aiq/core/errors';
import { HOUR } from '@aiq/core/time';
import { readTaskLog } from '@aiq/store/task-files';
import { typedFolder } from '../runtime/typed-folder.ts';
import type { Browsers } from './browsers.ts';
import { createConversations } from './conversations.ts';
import { originOf } from './guard.ts';
import { randomSecret, redeemLink } from './links.ts';
import { contentPolicy, pageHtml } from './page.ts';
import type { SiteParts } from './parts.ts';
import { json, type Reply, verbatim, withJsonBody } from './reply.ts';
import { shownItems, shownOverview, shownSessions, shownTasks } from './shown.ts';

const ASSETS = {
  'app.js': 'text/javascript',
  'plot.js': 'text/javascript',
  'screen.js': 'text/javascript',
  'app.css': 'text/css',
  'icon.svg': 'image/svg+xml',
};
/** In KB. Anyone may try to sign in, and that takes one code. The rest has room for the longest goal or message. */
const LARGEST_BODY = { signIn: 1, operation: 2048 };
/** Some hundreds of lines. `aiq queue logs` has the rest. */
const LOG_TAIL_BYTES = 64 * 1024;
const NOT_FOUND = json({ error: 'There is nothing at this address.' }, 404);

/** By method and path. */
type Routes = Map<string, (request: IncomingMessage, query: (name: string) => string) => Reply | Promise<Reply>>;

function openRoutes({ services: { pool } }: SiteParts, assets: string, browsers: Browsers): Routes {
  const routes: Routes = new Map();
  routes.set('GET /', () => {
    const nonce = randomSecret();
    const headers = { 'content-type': 'text/html', 'content-security-policy': contentPolicy(nonce) };
    return { status: 200, headers, body: pageHtml(nonce) };
  });
  for (const [name, type] of Object.entries(ASSETS)) {
    const headers = { 'content-type': type };
    routes.set(`GET /assets/${name}`, async () => ({ status: 200, headers, body: await readFile(join(assets, name)) }));
  }
  return routes.set('POST /api/sign-in', (request) =>
    withJsonBody(request, LARGEST_BODY.signIn, (body) =>
      redeemLink(pool.db, String(Object(body).code), Date.now())
        ? verbatim(browsers.signIn(originOf(request)))
        : json({ error: 'This link has been used, or has expired. Run `aiq ui` for another.' }, 401),
    ),
  );
}

const tokenIn = ({ headers }: IncomingMessage): string => /^Bearer (.+)$/.exec(headers.authorization ?? '')?.[1] ?? '';

function numberIn(text: string): number {
  if (/^-?\d{1,6}$/.test(text)) return Number(text);
  throw new UserError('The address needs a whole number below a million.');
}

function sessionRoutes(parts: SiteParts): Routes {
  const { pool, userEnv } = parts.services;
  const conversation = createConversations(parts);
  const routes: Routes = new Map();
  routes.set('GET /api/ended', async (_, query) =>
    json(await shownSessions(parts, endedSummaries(pool, numberIn(query('count')), Date.now()))),
  );
  routes.set('GET /api/summary', async (_, query) =>
    json((await shownSessions(parts, [sessionSummaryById(pool, query('id'), Date.now())]))[0]),
  );
  routes.set('GET /api/session', (_, query) => json(sessionHistory(pool, query('id'))));
  routes.set('GET /api/report', async (_, query) => json(await parts.report(pool, query('id'), userEnv)));
  routes.set('GET /api/diff', async (_, query) => json(await parts.diff(pool.db, query('id'), query('path'), userEnv)));
  routes.set('GET /api/conversation', async (_, query) =>
    json(await conversation(query('id'), numberIn(query('from')))),
  );
  return routes.set('GET /api/stop-time', async (_, query) => {
    const { parseStopTime } = await import('@aiq/api/stop-time');
    return json(parseStopTime(query('text'), new Date(), 'The stop time'));
  });
}

function queueRoutes(parts: SiteParts): Routes {
  const { pool } = parts.services;
  const routes: Routes = new Map();
  routes.set('GET /api/ended-tasks', async (_, query) =>
    json(await shownTasks(parts, endedTasks(pool.db, numberIn(query('count')), Date.now()))),
  );
  routes.set('GET /api/task', (_, query) => {
    const task = taskStory(pool.db, query('id'), Date.now());
    return task ? json(task) : json({ error: `There is no task "${query('id')}".` }, 404);
  });
  routes.set('GET /api/batch', (_, query) => json(batchPage(pool, query('id'), Date.now())));
  routes.set('GET /api/items', async (_, query) =>
    json(
      await shownItems(parts, itemList(pool.db, query('id'), query('state'), query('text'), numberIn(query('page')))),
    ),
  );
  routes.set('GET /api/item', (_, query) => json(itemPage(pool.db, query('id'), numberIn(query('n')))));
  return routes.set('GET /api/log', (_, query) =>
    json(readTaskLog(pool.paths, query('id'), /^\d+$/.test(query('from')) ? Number(query('from')) : -LOG_TAIL_BYTES)),
  );
}

/** A shell gives a new session its folder and its environment. The page has only a folder's name. */
function completed({ services: { userEnv } }: SiteParts, name: string, input: unknown): unknown {
  if (name !== 'long.start') return input;
  return { ...Object(input), cwd: typedFolder(String(Object(input).cwd), userEnv), env: { ...userEnv } };
}

function secretRoutes(parts: SiteParts, browsers: Browsers, signOut: () => void): Routes {
  const { pool } = parts.services;
  const routes: Routes = new Map([...sessionRoutes(parts), ...queueRoutes(parts)]);
  routes.set('GET /api/state', () => json(statusDocument(pool, Date.now())));
  routes.set('GET /api/overview', async () => json(await shownOverview(parts)));
  routes.set('GET /api/readings', (_, query) => {
    if (!/^\d{1,4}$/.test(query('hours'))) throw new UserError('hours must be a whole number below 10000.');
    return json(accountReadings(pool.db, query('id'), Date.now() - Number(query('hours')) * HOUR));
  });
  for (const name of PAGE_OPERATIONS) {
    routes.set(`POST /api/do/${name}`, (request) =>
      withJsonBody(request, LARGEST_BODY.operation, async (input) =>
        json({ result: await parts.operations.perform(name, completed(parts, name, input)) }),
      ),
    );
  }
  routes.set('GET /api/key', (request) => verbatim(browsers.keyOf(tokenIn(request), originOf(request))));
  return routes.set('POST /api/sign-out', () => {
    signOut();
    return json({});
  });
}

/** Returns the function that answers a request which has passed the guard. It never throws. */
export function createRouter(parts: SiteParts, assets: string, browsers: Browsers, signOut: () => void) {
  const open = openRoutes(parts, assets, browsers);
  const secret = secretRoutes(parts, browsers, signOut);
  return async (request: IncomingMessage): Promise<Reply> => {
    try {
      const [path, search] = (request.url ?? '').split('?');
      const key = `${request.method === 'HEAD' ? 'GET' : request.method} ${path}`;
      if (!open.has(key)) {
        if (!browsers.accepts(tokenIn(request), originOf(request)))
          return verbatim({ error: 'Run `aiq ui` to sign in.', challenge: browsers.challenge }, 401);
        parts.operations.refresh();
      }
      const route = open.get(key) ?? secret.get(key);
      return route ? await route(request, (name) => new URLSearchParams(search).get(name) ?? '') : NOT_FOUND;
    } catch (error) {
      return json(parts.operations.failureOf(error), isUserError(error) ? 400 : 500);
    }
  };
}
