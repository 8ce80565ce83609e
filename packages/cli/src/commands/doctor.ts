import { messageOf } from '@aiq/core/errors';
import { count } from '@aiq/core/text';
import { channels } from '@aiq/os/notify/send';
import { pathsFor } from '@aiq/store/paths';
import { serviceSetting } from '@aiq/store/service-setting';
import { env } from '../context.ts';
import { checkAccounts } from '../doctor/accounts.ts';
import { checkDaemon, checkNotifications, checkService } from '../doctor/background.ts';
import { type Finding, fail } from '../doctor/finding.ts';
import { checkClis, checkGit, checkNode, checkShims, checkTmux } from '../doctor/programs.ts';
import { checkSandbox } from '../doctor/sandbox.ts';
import { checkConfig, checkConfigNames, checkData } from '../doctor/state.ts';
import { colour, print, printJson } from '../output.ts';
import { hang, screenWidth, wrap } from '../views/layout.ts';

const MARKS = { ok: colour.green('✓'), warn: colour.yellow('!'), fail: colour.red('✗') };
/** The longest topic and a gap. */
const TOPIC_WIDTH = 11;
/** Below this, text goes under its topic. */
const NARROW = 50;

function findingLines({ level, topic, message, fix }: Finding, width: number): string[] {
  const title = `${MARKS[level]} ${(level === 'ok' ? String : colour.bold)(topic)}`;
  const lead = width < NARROW ? 2 : 2 + TOPIC_WIDTH;
  const lines = [...wrap(message, width - lead), ...(fix ? wrap(fix, width - lead).map(colour.cyan) : [])];
  return width < NARROW
    ? [title, ...hang('  ', lines)]
    : hang(title + ' '.repeat(TOPIC_WIDTH - topic.length), lines, lead);
}

/** Starts every check at once, in the order in which they are shown. One that throws is a failure of its own. */
function startChecks(notify: boolean): Promise<Finding[]>[] {
  const paths = pathsFor(env);
  const { settings, findings: configFindings } = checkConfig(paths);
  const { db, findings: dataFindings } = checkData(paths);
  const pool = db && { ...settings, paths, env, db };
  const ways = channels(settings.config.notify, env);
  const checks: Record<string, () => Finding[] | Promise<Finding[]>> = {
    programs: async () => [checkNode(), await checkTmux(env), ...checkGit(env), ...(await checkClis(pool, env))],
    shims: () => checkShims(paths, env),
    config: () => {
      const names = pool ? checkConfigNames(pool) : [];
      return [...configFindings.filter(({ level }) => level !== 'ok' || names.length === 0), ...names];
    },
    data: () => dataFindings,
    accounts: () => (pool ? checkAccounts(pool, process.cwd()) : []),
    sandbox: () => checkSandbox(env),
    daemon: () => checkDaemon(paths, settings.config, db),
    service: () => checkService(serviceSetting(paths, env), ways),
    notify: () => checkNotifications(ways, paths, notify),
  };
  return Object.entries(checks).map(([topic, check]) =>
    Promise.resolve()
      .then(check)
      .catch((error) => [fail(topic, `Could not be checked: ${messageOf(error)}`, null)]),
  );
}

export async function doctor({ json, notify = false }: { json?: boolean; notify?: boolean }): Promise<void> {
  const findings: Finding[] = [];
  for (const check of startChecks(notify)) {
    for (const finding of await check) {
      findings.push(finding);
      if (!json) print(...findingLines(finding, screenWidth()));
    }
  }
  const tally = (wanted: Finding['level']) => findings.filter(({ level }) => level === wanted).length;
  const [failures, warnings] = [tally('fail'), tally('warn')];
  const verdict = failures > 0 ? colour.red(count(failures, 'failure')) : colour.green('No failures');
  if (json) printJson({ ok: failures === 0, checks: findings });
  else print('', `${verdict}${warnings > 0 ? `, ${count(warnings, 'warning')}` : ''}.`);
  if (failures > 0) process.exitCode = 1;
}
