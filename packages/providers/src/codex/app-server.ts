import { createInterface } from 'node:readline';
import { execa } from 'execa';
import * as v from 'valibot';
import type { Cli } from '../cli.ts';
import { codexExecutable } from './executable.ts';

/** Longer than Codex's own network timeouts, since a kill during a token refresh would sign the account out. */
const TIMEOUT_MS = 90_000;

const Reply = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    id: v.number(),
    method: v.optional(v.never()),
    result: v.optional(v.unknown()),
    error: v.optional(v.object({ message: v.string() })),
  }),
);

/** The message is safe to show. `said` is Codex's own text, which can quote an HTTP body with account ids in it. */
export class AppServerError extends Error {
  readonly said: string;

  constructor(message: string, said = '') {
    super(message);
    this.said = said;
  }
}

export type Call = <T>(method: string, params: object, result: v.GenericSchema<unknown, T>) => Promise<T>;

/** Runs `use` against a `codex app-server` of its own, and ends that by closing its input. */
export async function withAppServer<T>(
  cli: Cli,
  { cwd = '/', flags = [], experimental = false }: { cwd?: string; flags?: string[]; experimental?: boolean },
  use: (call: Call) => Promise<T>,
): Promise<T> {
  const { file, env } = codexExecutable(cli);
  const options = { cwd, env, extendEnv: false, reject: false, timeout: TIMEOUT_MS, buffer: { stdout: false } };
  const server = execa(file, [...flags, 'app-server'], options);
  const waiting = new Map<number, (reply: v.InferOutput<typeof Reply>) => void>();
  createInterface({ input: server.stdout }).on('line', (line) => {
    const reply = v.safeParse(Reply, line);
    if (reply.success) waiting.get(reply.output.id)?.(reply.output);
  });
  const ended = server.then(({ timedOut, code, stderr }) => {
    // Only the first line of a start-up error: the next ones quote the config, which can hold secrets.
    const complaint = /^Error: (.*)/m.exec(String(stderr ?? ''))?.[1] ?? code ?? 'it ended early';
    return new AppServerError(`codex app-server failed: ${timedOut ? 'it did not answer' : complaint}`);
  });
  const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);

  const call: Call = async (method, params, result) => {
    const id = waiting.size;
    const answered = new Promise<v.InferOutput<typeof Reply>>((resolve) => waiting.set(id, resolve));
    send({ id, method, params });
    const reply = await Promise.race([answered, ended]);
    if (reply instanceof AppServerError) throw reply;
    if (reply.error) throw new AppServerError(`Codex's ${method} failed`, reply.error.message);
    const parsed = v.safeParse(result, reply.result);
    if (!parsed.success) throw new AppServerError(`Codex's ${method} gave an answer that aiq cannot read`);
    return parsed.output;
  };

  try {
    await call(
      'initialize',
      { clientInfo: { name: 'aiq', version: '1' }, capabilities: { experimentalApi: experimental } },
      v.unknown(),
    );
    send({ method: 'initialized' });
    return await use(call);
  } finally {
    server.stdin.end();
    await ended;
  }
}

const ModelPage = v.object({
  data: v.array(
    v.object({
      model: v.string(),
      isDefault: v.boolean(),
      upgrade: v.nullish(v.string(), null),
      supportedReasoningEfforts: v.array(v.object({ reasoningEffort: v.string() })),
    }),
  ),
  nextCursor: v.nullish(v.string()),
});

export async function listModels(call: Call, cursor?: string): Promise<v.InferOutput<typeof ModelPage>['data']> {
  const { data, nextCursor } = await call('model/list', { cursor }, ModelPage);
  return nextCursor ? [...data, ...(await listModels(call, nextCursor))] : data;
}
