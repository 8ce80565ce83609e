/** A real worker from start to exit, through its shim and without. */
import { join } from 'node:path';
import { PROVIDERS, type Provider } from '@aiq/rehearsal/vendors';
import type { World } from '@aiq/rehearsal/world';
import { type Benchmark, inTurns } from './benchmark.ts';
import { inWorld } from './in-world.ts';

const WORKERS = { claude: ['-p', 'hello'], codex: ['exec', 'hello'] };
const ANSWER = 'Hello.';

async function timeWorker(w: World, file: string, provider: Provider, env: Record<string, string | undefined>) {
  const start = performance.now();
  const { stdout, stderr } = await w.run(file, WORKERS[provider], { env });
  const ms = performance.now() - start;
  if (stdout.trim() !== ANSWER) throw new Error(`${file} gave no answer: ${stderr}`);
  return ms;
}

export const shims: Benchmark = async (report, runs = 21) => {
  for (const provider of PROVIDERS) {
    await inWorld(async (w) => {
      w.configure('[selection]\nstale_after_seconds = 86400');
      w.signIn(`${provider}/mine`, { cost: 0, home: join(w.home, `.${provider}`) });
      await w.addAccount(`${provider}/added`, { cost: 0 });
      await w.ok(['shim', 'install']);
      w.override = () => ({ text: ANSWER });
      for (const certificates of [undefined, w.env.NODE_EXTRA_CA_CERTS]) {
        // Without the stand-ins' certificate, only plain HTTP reaches them.
        const env = { NODE_EXTRA_CA_CERTS: certificates, ANTHROPIC_BASE_URL: w.standIns.urls.claude };
        const sides = {
          figure: () => timeWorker(w, join(w.data, 'shims', provider), provider, env),
          floor: () => timeWorker(w, provider, provider, env),
        };
        // The first calls set the homes up and write V8's cache.
        await inTurns(2, sides);
        const name = `Shim: \`${provider} ${WORKERS[provider][0]}\`, end to end${certificates ? ', with `NODE_EXTRA_CA_CERTS`' : ''}`;
        report({ name, target: { times: 1.15 }, ...(await inTurns(runs, sides)) });
      }
    });
  }
};
