/** Every vendor's server, on one set of ledgers and one request log, behind one proxy. */

import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { blocksOf } from './conversation.ts';
import { attempt } from './files.ts';
import { charge, isBilledAnyway, type Ledger, needsCredits, newLedger, rollOver, spentMeter } from './ledger.ts';
import { type Listener, listen } from './loopback.ts';
import { type Proxy as ProxyServer, startProxy } from './proxy.ts';
import type { HttpRequest, HttpResponse, Reply, RequestKind } from './vendor.ts';
import { VENDOR_NAMES, VENDORS, type VendorName } from './vendors.ts';

export interface Exchange extends HttpRequest {
  /** Epoch milliseconds at which the request began to arrive. */
  at: number;
  /** Such as `claude/a`; `claude/?` without a made-up login. */
  account: string;
  kind: RequestKind;
  model: string;
  subagent: boolean;
  /** Undefined until the request is answered. */
  status: number | undefined;
  readonly blocks: string[];
}

export interface StandInOptions {
  /** Plays the model, for each turn that the vendor admits. */
  think(turn: Exchange): Reply | Promise<Reply>;
  /** Only this many of the latest requests are kept. Each holds a whole conversation, so a soak needs a bound. */
  keepRequests?: number;
}

export interface StandIns {
  urls: Record<VendorName, string>;
  proxy: ProxyServer;
  requests: Exchange[];
  /** Served as remote feature flags. */
  features: Record<string, unknown>;
  /** `paid` counts turns that were billed, and `strangers` requests with a credential that is not made up. */
  counts: { paid: number; strangers: number };
  /** What `think` or a stand-in threw. The CLI got a 400, which it does not retry. */
  faults: unknown[];
  ledger(account: string): Ledger;
  close(): Promise<void>;
}

const CREDITS_REQUIRED = {
  type: 'rate_limit_error',
  message: 'Usage credits are required for this model.',
  details: { error_code: 'credits_required' },
};

function send(response: ServerResponse, { status, headers, json, events }: HttpResponse): void {
  response.writeHead(status, { 'content-type': events ? 'text/event-stream' : 'application/json', ...headers });
  const stream = events?.map(
    (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
  );
  response.end(stream?.join('') ?? JSON.stringify(json));
}

export async function startStandIns({ think, keepRequests = Infinity }: StandInOptions): Promise<StandIns> {
  const ledgers = new Map<string, Ledger>();
  const requests: Exchange[] = [];
  const features = {};
  const counts = { paid: 0, strangers: 0 };
  const faults: unknown[] = [];

  function ledgerOf(account: string): Ledger {
    const ledger = ledgers.get(account) ?? newLedger();
    ledgers.set(account, ledger);
    rollOver(ledger);
    return ledger;
  }

  async function answer(
    provider: VendorName,
    name: string | null | undefined,
    exchange: Exchange,
  ): Promise<HttpResponse> {
    const vendor = VENDORS[provider];
    const { kind, model, path, headers, body } = exchange;
    const fail = (status: number, error?: Record<string, unknown>) => vendor.failure(exchange, status, error);
    const open = vendor.open(exchange, features);
    if (open) return open;
    if (!name) return fail(name === undefined && kind === 'other' ? 404 : 401);
    const ledger = ledgerOf(exchange.account);
    if (!ledger.authOk) return fail(401);

    const call = { path, headers, body, name, ledger, spent: spentMeter(ledger, model) };
    if (kind === 'other') return vendor.other(call) ?? fail(404);
    if (kind === 'usage') {
      if (ledger.usageError) return fail(ledger.usageError);
      return { status: 200, json: { ...vendor.usage(call), ...ledger.usageOverrides } };
    }
    if (call.spent && !ledger.paid) return vendor.limitReached(call, call.spent);
    if (kind === 'side') return vendor.speak(call, vendor.sideSpeech(call));
    if (needsCredits(ledger, model) && !ledger.paid) return fail(429, CREDITS_REQUIRED);
    if (ledger.outage && ledger.outage.requests > 0) {
      ledger.outage.requests--;
      return fail(ledger.outage.status);
    }

    const reply = await think(exchange);
    if ('httpError' in reply) return fail(reply.httpError, reply.error);
    if (call.spent || isBilledAnyway(ledger, body)) counts.paid++;
    charge(ledger, model);
    const response = vendor.speak(call, reply);
    return { ...response, headers: { ...response.headers, ...ledger.extraHeaders } };
  }

  async function serve(provider: VendorName, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const vendor = VENDORS[provider];
    const at = Date.now();
    const raw = await text(incoming);
    const body = attempt(() => ({ ...JSON.parse(raw) }), {});
    const request = { path: incoming.url?.split('?')[0] ?? '', headers: incoming.headers, body };
    const name = vendor.accountOf(request);
    if (name === null) counts.strangers++;
    const exchange: Exchange = {
      ...request,
      at,
      account: `${provider}/${name ?? '?'}`,
      kind: vendor.kindOf(request),
      model: String(body.model ?? /\/models\/([^:/]+):/.exec(request.path)?.[1] ?? ''),
      subagent: vendor.isSubagent(request),
      status: undefined,
      get blocks() {
        return blocksOf(body);
      },
    };
    if (requests.push(exchange) > keepRequests) requests.shift();
    const result = await answer(provider, name, exchange).catch((error) => {
      faults.push(error);
      return vendor.failure(request, 400, { type: 'invalid_request_error', message: `The stand-in failed: ${error}` });
    });
    exchange.status = result.status;
    send(response, result);
  }

  const listeners: Listener[] = [];
  const urls = {} as Record<VendorName, string>;
  const hosts = new Map<string, RequestListener>();
  for (const provider of VENDOR_NAMES) {
    const handle: RequestListener = (request, response) => {
      serve(provider, request, response).catch(() => response.destroy());
    };
    const listener = await listen(createServer(handle));
    listeners.push(listener);
    urls[provider] = listener.url;
    const { host } = VENDORS[provider];
    if (host) hosts.set(host, handle);
  }
  const proxy = await startProxy(hosts);
  const close = async () => void (await Promise.all([proxy, ...listeners].map((listener) => listener.close())));
  return { urls, proxy, requests, features, counts, faults, ledger: ledgerOf, close };
}
