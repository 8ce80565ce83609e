import { attempt } from './files.ts';
import { epoch } from './ledger.ts';
import { actsFor, type Stage } from './night/acts.ts';
import { castFor } from './night/cast.ts';
import { findInstalled, type Installed } from './night/installed.ts';
import { createNarrator, type Gauge, type Narrator } from './night/narrator.ts';
import { judge } from './night/verdict.ts';
import { postMortem } from './post-mortem.ts';
import { quotaOf } from './short-wait.ts';
import { PROVIDERS, type Provider, VENDORS } from './vendors.ts';
import { World } from './world.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** Holds a whole dialog of either CLI. */
const PANE_LINES = 15;
/** Several times the usual length. Only a command that hangs gets here, since each wait has its own limit. */
const LIMIT_SECONDS = 180;

export interface RehearseOptions {
  /** The argv that runs aiq. */
  aiq: string[];
  /** The user's environment. It serves to find programs and choose colours; none of it reaches a CLI but PATH. */
  env: NodeJS.ProcessEnv;
  out: NodeJS.WriteStream;
}

function explainMissing({ providers, missingTools }: Installed, narrator: Narrator): void {
  for (const tool of missingTools) {
    const command = process.platform === 'darwin' ? `brew install ${tool}` : `sudo apt-get install ${tool}`;
    narrator.say(`A rehearsal needs ${tool}. Install it, for example with \`${command}\`.`);
  }
  if (providers.length === 0) {
    narrator.say('A rehearsal runs the real CLIs, and none is on your PATH. Install one; it needs no sign-in:');
    narrator.gap();
    for (const provider of PROVIDERS) narrator.command(VENDORS[provider].install);
  }
  narrator.gap();
}

async function versionOf(w: World, provider: Provider): Promise<string> {
  const { stdout, stderr } = await w.run(provider, ['--version']);
  const version = /\d+\.\d+\S*/.exec(stdout)?.[0];
  if (!version) throw new Error(`${provider} --version fails with a throwaway HOME: ${(stderr || stdout).trim()}`);
  return `${VENDORS[provider].title} ${version}`;
}

function liveGauge({ w, cast }: Stage): Gauge {
  const account = w.turns().at(-1)?.account ?? cast.first;
  const { used, resetsAt } = attempt(() => quotaOf(w, account), { used: 0, resetsAt: 0 });
  const isAwaited = used >= 100 && account === cast.last;
  const remark = isAwaited ? `resets in ${Math.max(0, resetsAt - epoch())} s` : `step ${w.steps().length + 1}`;
  return { account, used, remark };
}

/** Signs the accounts in, and returns the names and versions of the CLIs. */
async function setStage({ w, cast, narrator }: Stage, providers: Provider[]): Promise<string> {
  const versions = (await Promise.all(providers.map((provider) => versionOf(w, provider)))).join(' and ');
  narrator.say(`The real ${versions}, in throwaway homes, against stand-in vendors on this machine.`);
  narrator.aside('Nothing is spent, and your own logins and settings are not touched.');
  for (const provider of PROVIDERS.filter((known) => !providers.includes(known))) {
    const { title, install } = VENDORS[provider];
    narrator.aside(`${title} is not installed, so the move to another provider is left out (\`${install}\`).`);
  }
  narrator.gap();
  for (const { id, ...options } of cast.accounts) {
    await w.addAccount(id, options);
    narrator.gauge({ account: id, used: options.used, remark: options.paid ? 'would bill past 100%' : '' });
  }
  return versions;
}

/**
 * Plays a night with the installed CLIs and says whether aiq came through it.
 * However it ends, by a signal too, it leaves no process and no file behind.
 */
export async function rehearse({ aiq, env, out }: RehearseOptions): Promise<boolean> {
  const narrator = createNarrator(out, env);
  narrator.title('aiq rehearse', 'a whole night in under a minute');
  const installed = findInstalled(env);
  const [main, other] = installed.providers;
  if (!main || installed.missingTools.length > 0) {
    explainMissing(installed, narrator);
    return false;
  }

  const interruption = new AbortController();
  const interrupt = () => interruption.abort();
  for (const signal of SIGNALS) process.on(signal, interrupt);
  out.on('error', interrupt);
  const limit = AbortSignal.timeout(LIMIT_SECONDS * 1000);
  const cut = new Promise<never>((_, reject) => {
    interruption.signal.addEventListener('abort', () => reject(new Error('interrupted')));
    limit.addEventListener('abort', () => reject(new Error(`no end in ${LIMIT_SECONDS} s`)));
  });
  cut.catch(() => {});
  const unlessCut = <T>(work: Promise<T>) => Promise.race([work, cut]);

  let w: World | undefined;
  let scene = 'Setting up';
  let versions = '';
  try {
    w = await World.create({ aiq, cliDirs: installed.dirs });
    const stage = { w, cast: castFor(main, other), narrator };
    versions = await unlessCut(setStage(stage, installed.providers));
    narrator.watch(() => liveGauge(stage));
    for (const [index, { name, play }] of actsFor(stage.cast).entries()) {
      scene = `Act ${index + 1}, "${name}",`;
      narrator.act(name);
      await unlessCut(play(stage));
    }
    narrator.rest();

    scene = 'The verdict';
    const checks = await unlessCut(judge(w, stage.cast));
    const passed = checks.every((check) => check.passed);
    narrator.gap();
    for (const check of checks) narrator.check(check.passed, check.text);
    narrator.gap();
    const outcome = passed ? `works with ${versions} (${narrator.seconds()} s)` : `broke a promise with ${versions}`;
    narrator.verdict(passed, `aiq ${outcome}.`);
    if (passed) narrator.say(`For a real night, run \`aiq long ${main}\` in a checkout.`);
    return passed;
  } catch (error) {
    narrator.rest();
    narrator.gap();
    if (interruption.signal.aborted) {
      narrator.say('Stopped. The throwaway homes are being removed.');
      return false;
    }
    const cause = error instanceof Error ? error.message : String(error);
    narrator.verdict(false, `${scene} went wrong${versions && ` with ${versions}`}: ${cause}`);
    for (const { title, lines } of w ? await postMortem(w, PANE_LINES) : []) narrator.quote(title, lines);
    return false;
  } finally {
    await w?.close();
    narrator.gap();
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}
