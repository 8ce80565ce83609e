/** Turns what the user typed into a session, or says why it cannot be one. */

import { randomBytes } from 'node:crypto';
import type { Checked } from '@aiq/api/operations';
import { refusal, UserError } from '@aiq/core/errors';
import { changeIntent, flaggedPermission, type Intent, mergeChanges, NO_INTENT } from '@aiq/core/intent';
import type { Conversation } from '@aiq/core/session/launch';
import { newSession } from '@aiq/core/session/state';
import type { Obstacle } from '@aiq/core/standing';
import type { Env } from '@aiq/os/env';
import { lostRuleObstacle, rulesFor } from '@aiq/pool/carried-rules';
import { findBinary, ordinaryHome, requireBinary } from '@aiq/pool/clis';
import { adoptIfNone } from '@aiq/pool/membership';
import { type Pool, requireAccount } from '@aiq/pool/pool';
import { profileOf } from '@aiq/providers/profiles';
import type { NativeArgs } from '@aiq/providers/provider';
import { longSupportOf, PROVIDERS } from '@aiq/providers/registry';
import { requireConfinement } from '@aiq/runner/confinement';
import { deeper, portableEnv } from '@aiq/runner/environment';
import type { Live } from './live.ts';
import type { Resumption } from './resume-session.ts';

type StartRequest = Checked<'long.start'>;

const CAPABLE = PROVIDERS.filter(({ long }) => long).map(({ name }) => name);

function longProvider(name: string): string {
  longSupportOf(name);
  return profileOf(name).name;
}

async function findConversation(
  pool: Pool,
  providers: string[],
  id: string,
  cwd: string,
  env: Env,
): Promise<Conversation> {
  const lists = providers.map(async (provider) => {
    const past = await longSupportOf(provider).conversations(ordinaryHome(pool, provider, env), cwd);
    return past
      .filter((conversation) => conversation.id.startsWith(id))
      .map((conversation) => ({ provider, ...conversation }));
  });
  const [found, other] = (await Promise.all(lists)).flat().sort((a, b) => b.modifiedAt - a.modifiedAt);
  if (!found) throw new UserError(`There is no earlier conversation${id ? ` "${id}"` : ''} in ${cwd}.`);
  if (other && id) throw new UserError(`More than one conversation starts with "${id}". Give more of its id.`);
  return { provider: found.provider, id: found.id, transcript: found.transcript, tokens: null };
}

function intentOf({ config }: Pool, request: StartRequest, named: string | null, native: NativeArgs | null): Intent {
  const { tier, effort, yolo, sandbox } = request;
  const twice = [
    tier !== null && native?.intent.spelling?.model !== undefined && '--model-tier',
    effort !== null && native?.intent.spelling?.effort !== undefined && '--effort',
    yolo && (native?.intent.permission ?? 'bypass') !== 'bypass' && '--yolo',
    sandbox && native?.intent.spelling?.mode !== undefined && '--sandbox',
  ].find(Boolean);
  if (twice) throw refusal('bad-flags', `${twice} contradicts one of the native arguments. Give only one of them.`);
  const own: Intent = {
    ...NO_INTENT,
    tier: tier ?? (named === null ? 1 : null),
    effort,
    permission: flaggedPermission(request) ?? (named === null && config.auto.bypass ? 'bypass' : null),
  };
  return named && native ? changeIntent(own, named, native.intent) : own;
}

/** The providers that the session may use, best first. Those that the command names adopt their ordinary login. */
function providersOf(pool: Pool, request: StartRequest, named: string | null): string[] {
  const listed = request.providers?.map(longProvider);
  if (named) requireBinary(pool, named, request.env);
  const rest =
    listed ?? (named ? pool.config.long.fallback : pool.config.auto.providers).filter((name) => CAPABLE.includes(name));
  const providers = [...new Set([...(named ? [named] : []), ...rest])];
  const installed = providers.filter((provider) => findBinary(pool, provider, request.env));
  if (installed.length === 0) requireBinary(pool, providers[0] ?? CAPABLE[0] ?? '', request.env);
  for (const provider of installed) if (provider === named || listed) adoptIfNone(pool, provider, request.env);
  return providers;
}

export async function draftSession(pool: Pool, request: StartRequest, workspace: string): Promise<Live> {
  const { cwd, size, until, stopAt, review } = request;
  const env = deeper(portableEnv(request.env), pool.config.selection.max_depth);
  const typed =
    request.provider === null || request.provider.toLowerCase() === 'auto' ? null : longProvider(request.provider);
  const earlier =
    request.resume === null ? null : await findConversation(pool, typed ? [typed] : CAPABLE, request.resume, cwd, env);
  const named = earlier?.provider ?? typed;
  if (!named && request.args.some((arg) => arg.startsWith('-'))) {
    throw refusal(
      'bad-flags',
      "`auto` takes no native flags, since each CLI has its own. Name a provider, or use aiq's flags.",
    );
  }
  const native = named ? longSupportOf(named).parseArgs(request.args, cwd) : null;
  const prompt = native ? native.prompt : request.args.join(' ') || null;
  if (request.task !== null && prompt !== null)
    throw refusal('bad-flags', 'There is both a task and a prompt among the native arguments. Give one.');
  const task = request.task ?? prompt;
  if (task?.trim() === '') throw refusal('bad-flags', 'The task is empty.');
  if (review && task === null) throw refusal('bad-flags', '--review needs a task to judge the work by.');
  const conversation =
    earlier ??
    (named && native?.conversation ? await findConversation(pool, [named], native.conversation, cwd, env) : null);

  if (conversation && request.worktree)
    throw refusal('bad-flags', 'A conversation belongs to its folder, so it cannot go on in a new worktree.');

  const intent = intentOf(pool, request, named, native);
  if (request.sandbox) await requireConfinement([], env);
  const providers = providersOf(pool, request, named);
  const account =
    request.account === null ? null : requireAccount(pool, request.account, named ? [named] : providers).id;
  const restriction: Obstacle = {
    kind: 'ruled-out',
    reason: `it has no equivalent of ${native?.restrictions.join(', ')}`,
  };
  const ruledOut = native?.restrictions.length ? providers.filter((provider) => provider !== named) : [];
  const obstacles = Object.fromEntries(ruledOut.map((provider) => [provider, restriction]));
  const args = named && native ? { [named]: native.rest } : {};
  for (const provider of request.providers ? [] : providers) {
    const { lost } = rulesFor(pool, provider, { sources: named ? [named] : providers, cwd, env, intent, args });
    if (lost) obstacles[provider] ??= lostRuleObstacle(lost);
  }

  const id = randomBytes(4).toString('hex');
  const start = {
    id,
    workspace,
    providers,
    ordered: named !== null,
    intent,
    until,
    stopAt,
    review,
    account,
    conversation,
    obstacles,
  };
  const state = newSession({ ...start, hasTask: task !== null }, Date.now());
  const folders = named ? profileOf(named).everyday.folders(request.args) : [];
  const spec = {
    namedProviders: request.providers !== null,
    cwd,
    folders,
    task,
    taskWasArgument: request.taskWasArgument || prompt !== null,
    args,
    size,
  };
  return { id, state, runtime: { pane: null, launch: null }, spec, env };
}

/** What the flags of `aiq long resume` change in the job that it takes up. All else stays as it was. */
export function resumptionOf(pool: Pool, request: StartRequest, { state, spec }: Live): Resumption {
  const { tier, effort, until, stopAt, env } = request;
  const permission = flaggedPermission(request);
  const { settings, continuity } = state;
  const provider = continuity.conversation?.provider ?? settings.providers[0] ?? '';
  const native = longSupportOf(provider).parseArgs(request.args, spec.cwd);
  if (native.prompt !== null)
    throw refusal('bad-flags', 'The job has its task. `aiq long say . TEXT` sends a message.');
  const own = [
    tier !== null && { tier, spelling: { model: undefined } },
    effort !== null && { effort, spelling: { effort: undefined } },
    permission !== null && { permission, narrowedTo: undefined, spelling: { mode: undefined } },
  ].filter((change) => change !== false);
  const intent = changeIntent(settings.intent, provider, mergeChanges([native.intent, ...own]));
  const providers = request.providers?.map(longProvider) ?? settings.providers;
  return {
    changes: {
      intent,
      providers,
      ...(until !== null && { until }),
      ...(stopAt !== null && { stopAt }),
      ...(request.review && { review: true }),
    },
    account: request.account === null ? null : requireAccount(pool, request.account, providers).id,
    relaunch: own.length + request.args.length > 0,
    args: native.rest.length > 0 ? { [provider]: native.rest } : undefined,
    env,
  };
}
