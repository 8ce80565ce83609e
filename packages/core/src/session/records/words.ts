import type { Words } from '../launch.ts';

/** The user's unanswered prompts, in the order in which they were typed. */
export const joinPrompts = (first: string | null, second: string | null): string | null =>
  first === null || first === second ? second : second === null ? first : `${first}\n\n${second}`;

export function markPrompted(words: Words, at: number): void {
  words.promptedAt = at;
}

export function addUnanswered(words: Words, text: string): void {
  words.unanswered = joinPrompts(words.unanswered, text);
}

export function forgetUnanswered(words: Words): void {
  words.unanswered = null;
}

export function setCarried(words: Words, carrying: readonly number[], overtaken = words.overtaken): void {
  Object.assign(words, { carrying, overtaken });
}

export function markJudged(words: Words, writtenAt: number): void {
  words.judgedAt = writtenAt;
}
