/** Lists show only how a task or a goal opens. It is cut after redaction, since half a secret is not recognised. */
import { clip } from '@aiq/core/text';

/** A line or two. The whole of a task or a goal is fetched when it is opened. */
const OPENING_LENGTH = 300;
/** Holds the whole of a private key that begins within the opening. */
export const SCANNED_LENGTH = OPENING_LENGTH + 4000;

export const opening = (text: string): string => clip(text, OPENING_LENGTH);
