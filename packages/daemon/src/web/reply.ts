import type { IncomingMessage } from 'node:http';

export interface Bytes {
  status: number;
  headers: Record<string, string>;
  body: string | Buffer;
}

/** A `document` is redacted before it is sent. */
export type Reply = Bytes | { status: number; document: unknown };

export const json = (document: unknown, status = 200): Reply => ({ status, document });

/** JSON that is sent as it is. */
export const verbatim = (value: unknown, status = 200): Bytes => ({
  status,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(value),
});

/** Gives the request's JSON to `answer`, or refuses it. No more than `mostKb` is ever kept. */
export async function withJsonBody(
  request: IncomingMessage,
  mostKb: number,
  answer: (body: unknown) => Reply | Promise<Reply>,
): Promise<Reply> {
  // No form on another page can send this type.
  if (!request.headers['content-type']?.startsWith('application/json'))
    return verbatim({ error: 'A request must be application/json.' }, 415);
  const tooLarge = verbatim({ error: `A request can be ${mostKb} KB at most.` }, 413);
  if (Number(request.headers['content-length']) > mostKb * 1024) return tooLarge;
  let body: unknown;
  try {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      size += chunk.length;
      if (size > mostKb * 1024) return tooLarge;
      chunks.push(chunk);
    }
    body = JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    return verbatim({ error: 'The request is not JSON.' }, 400);
  }
  return answer(body);
}
