/** Loads the rules, which takes long enough to be worth doing before a move needs them. */
export const loadRedaction = () =>
  Promise.all([import('@secretlint/core'), import('@secretlint/secretlint-rule-preset-recommend')]);

/** `text` with every secret of a known format replaced. */
export async function redact(text: string): Promise<string> {
  const [{ lintSource }, { rules }] = await loadRedaction();
  // Without the preset's filter, which would let a comment in the text switch the rules off.
  const scanners = rules
    .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
    .map((rule) => ({ id: rule.meta.id, rule }));
  const { messages } = await lintSource({
    source: { content: text, filePath: 'note.md', ext: '.md', contentType: 'text' },
    options: { config: { rules: scanners }, noPhysicFilePath: true },
  });
  const ranges = [
    ...messages.map(({ range }) => range),
    ...[...text.matchAll(LOGIN_TOKENS)].map((m) => [m.index, m.index + m[0].length] as const),
  ];
  let clean = '';
  let at = 0;
  for (const [start, end] of ranges.sort((a, b) => a[0] - b[0])) {
    if (start >= at) clean += `${text.slice(at, start)}[redacted]`;
    // A rule's range can stop short of the end of its secret.
    at = Math.max(at, end + (/^[\w+/=-]*/.exec(text.slice(end, end + 4096))?.[0].length ?? 0));
  }
  return clean + text.slice(at);
}

/** What the preset lacks: the agents' own kinds of token (`sk-` keys of any length, JWTs), and a few services' keys. */
const LOGIN_TOKENS =
  /\bsk-[\w-]{20,}|\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\b(?:AIza|glpat-|hf_|[rs]k_live_)[\w-]{20,}/g;
