import type { Env } from '@aiq/os/env';
import type { Cli } from './cli.ts';
import type { Profile } from './provider.ts';

/** Where an added account's set-up differs from the user's own. */
export interface HomeReview {
  /** The entries of the ordinary home that are not shared, since they may hold a login. */
  withheld: string[];
  /** The MCP servers that wait for a sign-in on this home, each with the CLI's arguments that do it. */
  signedOutServers: { name: string; signIn: string[] }[];
  /** The MCP servers that this home defines in its own way, each with the CLI's arguments that remove it. */
  ownServers: { name: string; remove: string[] }[];
}

/** A profile with what it knows of the user's own set-up. */
export interface HomeProfile extends Profile {
  /** A variable in `env` that sends the CLI to another service than a subscription's, and that a launch would undo. */
  serviceVariable?(env: Env): string | undefined;
  /** It runs the CLI, with no model request. */
  reviewHome?(cli: Cli, cwd: string): Promise<HomeReview>;
}
