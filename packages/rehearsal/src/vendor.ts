import type { IncomingHttpHeaders } from 'node:http';
import type { Ledger, Meter } from './ledger.ts';

export interface HttpRequest {
  path: string;
  headers: IncomingHttpHeaders;
  /** Empty when the request carries no JSON object. */
  body: Record<string, unknown>;
}

export interface HttpResponse {
  status: number;
  headers?: Record<string, string>;
  json?: unknown;
  /** Server-sent events, in place of `json`. One with a `type` goes by that name. */
  events?: ({ type?: string } & Record<string, unknown>)[];
}

/** `turn` is meant for the agent. `side` is a model call that the CLI makes for itself, such as a title. */
export type RequestKind = 'turn' | 'side' | 'usage' | 'other';

/** What the model says. `inputTokens` is the size of the context that the vendor then reports. */
export type Speech = { inputTokens?: number } & (
  | { text: string }
  /** Codex moves the command to the background after `yieldMs`. */
  | { shell: string; yieldMs?: number }
  /** Starts a subagent with this prompt. */
  | { subagent: string }
  | { tool: { name: string; input: unknown; namespace?: string } }
  /** A raw content block or output item, in the vendor's own format. */
  | { item: Record<string, unknown> }
);

export type Reply = Speech | { httpError: number; error?: Record<string, unknown> };

/** A request from a known account. `spent` is the full window that it ran into, if any. */
export interface Call extends HttpRequest {
  name: string;
  ledger: Ledger;
  spent: Meter | undefined;
}

/** Where a CLI finds its stand-in, and the folders that its user has trusted. */
export interface Setting {
  url: string;
  trusted: readonly string[];
}

/** All that differs between vendors. A new one is a folder with one of these, listed in vendors.ts. */
export interface Vendor {
  title: string;
  install: string;
  /** The CLI's flag that skips permission prompts. */
  bypassFlag: string;
  /** Matches the path of the CLI's executable in the process table. */
  executable: RegExp;
  /** A host that the CLI dials whatever it is told. The proxy hands its traffic to the stand-in. */
  host?: string;

  env(url: string): Record<string, string>;
  /** Writes the settings that all of a user's accounts share. */
  writeSettings(userHome: string, setting: Setting): void;
  /** Makes `home` a signed-in home of the made-up account `name`. */
  signIn(home: string, name: string, trusted: readonly string[], plan?: string): void;

  /** The made-up account behind a request: null for any other credential, undefined for none. */
  accountOf(request: HttpRequest): string | null | undefined;
  kindOf(request: HttpRequest): RequestKind;
  isSubagent(request: HttpRequest): boolean;
  /** Answers what needs no login. */
  open(request: HttpRequest, features: Record<string, unknown>): HttpResponse | undefined;
  /** Answers a request of the kind `other`. */
  other(call: Call): HttpResponse | undefined;
  usage(call: Call): Record<string, unknown>;
  sideSpeech(call: Call): Speech;
  speak(call: Call, speech: Speech): HttpResponse;
  limitReached(call: Call, spent: Meter): HttpResponse;
  failure(request: HttpRequest, status: number, error?: Record<string, unknown>): HttpResponse;
}
