/** The Gemini API, as the Gemini CLI meets it with an API key. A full window plays the daily quota. */
import type { HttpResponse, Speech, Vendor } from '../vendor.ts';
import { KEY_PREFIX, signIn, writeSettings } from './home.ts';

/** One object that satisfies the CLI's model router, its next-speaker check and its loop detector. */
const SIDE_ANSWER = JSON.stringify({
  reasoning: 'rehearsal',
  model_choice: 'pro',
  complexity_reasoning: 'rehearsal',
  complexity_score: 100,
  next_speaker: 'user',
  unproductive_state_analysis: 'rehearsal',
  unproductive_state_confidence: 0,
});

/** Only the agent's own turns are streamed. */
const isStreamed = (path: string): boolean => path.endsWith(':streamGenerateContent');

function rpcError(code: number, status: string, message: string, details: Record<string, object> = {}): HttpResponse {
  const typed = Object.entries(details).map(([type, detail]) => ({
    '@type': `type.googleapis.com/google.rpc.${type}`,
    ...detail,
  }));
  return { status: code, json: { error: { code, status, message, details: typed } } };
}

function partOf(speech: Speech): object {
  const call = (name: string, args: unknown) => ({ functionCall: { name, args } });
  if ('text' in speech) return { text: speech.text };
  if ('shell' in speech) return call('run_shell_command', { command: speech.shell });
  if ('tool' in speech) return call(speech.tool.name, speech.tool.input);
  if ('item' in speech) return speech.item;
  throw new Error('the Gemini stand-in plays no subagents');
}

export const gemini: Vendor = {
  title: 'Gemini CLI',
  install: 'npm install -g @google/gemini-cli',
  bypassFlag: '--yolo',
  executable: /\/gemini$/,

  // Keeps the CLI away from the machine's keychain, browser and cloud metadata service.
  env: (url) => ({
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_FORCE_FILE_STORAGE: 'true',
    METADATA_SERVER_DETECTION: 'none',
    NO_BROWSER: 'true',
  }),
  writeSettings,
  signIn,

  accountOf({ headers }) {
    const key = headers['x-goog-api-key'];
    if (typeof key !== 'string') return undefined;
    return key.startsWith(KEY_PREFIX) ? key.slice(KEY_PREFIX.length) : null;
  },

  kindOf({ path }) {
    if (isStreamed(path)) return 'turn';
    return path.endsWith(':generateContent') ? 'side' : 'other';
  },

  isSubagent: () => false,
  open: () => undefined,
  other: ({ path }) => (path.endsWith(':countTokens') ? { status: 200, json: { totalTokens: 100 } } : undefined),
  usage: () => ({}),
  sideSpeech: () => ({ text: SIDE_ANSWER }),

  speak({ path }, speech) {
    const promptTokenCount = speech.inputTokens ?? 100;
    const reply: Record<string, unknown> = {
      candidates: [{ content: { role: 'model', parts: [partOf(speech)] }, finishReason: 'STOP', index: 0 }],
      usageMetadata: { promptTokenCount, candidatesTokenCount: 10, totalTokenCount: promptTokenCount + 10 },
    };
    return isStreamed(path) ? { status: 200, events: [reply] } : { status: 200, json: reply };
  },

  // "PerDay" is what makes the CLI give up instead of backing off.
  limitReached: () =>
    rpcError(429, 'RESOURCE_EXHAUSTED', 'Quota exceeded.', {
      QuotaFailure: { violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }] },
    }),

  failure(_request, status, error) {
    if (error) return { status, json: { error: { code: status, ...error } } };
    if (status !== 401) return rpcError(status, 'UNKNOWN', `Failed with status ${status}.`);
    // Google answers a bad key with a 400.
    const ErrorInfo = { reason: 'API_KEY_INVALID', domain: 'googleapis.com' };
    return rpcError(400, 'INVALID_ARGUMENT', 'API key not valid.', { ErrorInfo });
  },
};
