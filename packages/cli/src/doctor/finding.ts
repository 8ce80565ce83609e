/** The result of one check. Only a `fail` makes `aiq doctor` exit with 1. */
export interface Finding {
  level: 'ok' | 'warn' | 'fail';
  topic: string;
  message: string;
  /** Null where there is nothing to fix, or the message itself says how. */
  fix: string | null;
}

export const ok = (topic: string, message: string): Finding => ({ level: 'ok', topic, message, fix: null });

const trouble =
  (level: Finding['level']) =>
  (topic: string, message: string, fix: string | null): Finding => ({ level, topic, message, fix });

export const warn = trouble('warn');
export const fail = trouble('fail');

/** `findings`, or the good news if there are none. */
export const orFine = (findings: Finding[], topic: string, message: string): Finding[] =>
  findings.length > 0 ? findings : [ok(topic, message)];
