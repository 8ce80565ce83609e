/** Reads a model request of any vendor, and aiq's messages in it. */

export type Marker = 'wrap-up' | 'checkpoint' | 'continue' | 'job' | 'away' | 'stuck' | 'review';

/** The members under which the vendors keep a message's words, a tool's input or its output. */
const TEXT_KEYS = [
  'text',
  'content',
  'output',
  'arguments',
  'input',
  'command',
  'prompt',
  'encrypted_content',
  'parts',
  'functionCall',
  'args',
  'functionResponse',
  'response',
  'error',
];

function textsOf(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value)) return value.flatMap(textsOf);
  if (typeof value !== 'object' || value === null) return [];
  const members = value as Record<string, unknown>;
  return textsOf(TEXT_KEYS.map((key) => members[key]).find((member) => member !== undefined && member !== null));
}

/** The conversation in a request's body, as one string per content block. */
export const blocksOf = (body: Record<string, unknown>): string[] =>
  textsOf(body.messages ?? body.input ?? body.contents);

export const markerOf = (text: string): Marker | undefined =>
  /\[aiq (wrap-up|checkpoint|continue|job|away|stuck|review)\]/.exec(text)?.[1] as Marker | undefined;

export const notePathIn = (text: string): string | undefined => /`(\/[^`\n]+\.md)`/.exec(text)?.[1];

/** The blocks after the last `[aiq continue]`, which voids earlier requests to stop. */
export const sinceContinue = (blocks: string[]): string[] =>
  blocks.slice(blocks.findLastIndex((block) => markerOf(block) === 'continue') + 1);

export const countOf = (marker: Marker, { blocks }: { blocks: string[] }): number =>
  blocks.filter((block) => markerOf(block) === marker).length;

/** The blocks that are not aiq's. Its messages may quote the task and earlier turns. */
export const ownBlocks = ({ blocks }: { blocks: string[] }): string[] => blocks.filter((block) => !markerOf(block));
