import { execa } from 'execa';
import type { Cli } from '../../cli.ts';
import type { HomeReview } from '../../home-profile.ts';
import { ownServers } from './servers.ts';

/** The CLI gives each server 30 seconds to answer. */
const LIST_TIMEOUT_MS = 120_000;

/** A line of `claude mcp list`. The connectors of claude.ai are no part of the user's set-up. */
const SIGNED_OUT = /^(?!claude\.ai )(\S+): .* - \S+ Needs authentication/gm;

export async function reviewServers({ binary, env, home }: Cli, cwd: string): Promise<Omit<HomeReview, 'withheld'>> {
  const options = { cwd, env, extendEnv: false, reject: false, input: '', timeout: LIST_TIMEOUT_MS };
  const { stdout = '' } = await execa(binary, ['mcp', 'list'], options);
  return {
    signedOutServers: [...stdout.matchAll(SIGNED_OUT)].map(([, name = '']) => ({
      name,
      signIn: ['mcp', 'login', name],
    })),
    ownServers: ownServers(home).map((name) => ({ name, remove: ['mcp', 'remove', '--scope', 'user', name] })),
  };
}
