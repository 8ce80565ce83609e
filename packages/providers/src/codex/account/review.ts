import { execa } from 'execa';
import * as v from 'valibot';
import type { Cli } from '../../cli.ts';
import type { HomeReview } from '../../home-profile.ts';
import { codexExecutable } from '../executable.ts';

/** Codex asks each remote server how it signs in, and gives it a few seconds. */
const LIST_TIMEOUT_MS = 60_000;

const Servers = v.pipe(
  v.string(),
  v.parseJson(),
  v.array(v.object({ name: v.string(), enabled: v.boolean(), auth_status: v.string() })),
);

/** The servers themselves are in the shared config, and only their sign-ins are a home's own. */
export async function reviewServers(cli: Cli, cwd: string): Promise<Omit<HomeReview, 'withheld'>> {
  const { file, env } = codexExecutable(cli);
  const options = { cwd, env, extendEnv: false, reject: false, input: '', timeout: LIST_TIMEOUT_MS };
  const servers = v.safeParse(Servers, (await execa(file, ['mcp', 'list', '--json'], options)).stdout);
  const signedOutServers = (servers.success ? servers.output : [])
    .filter(({ enabled, auth_status }) => enabled && auth_status === 'not_logged_in')
    .map(({ name }) => ({ name, signIn: ['mcp', 'login', name] }));
  return { signedOutServers, ownServers: [] };
}
