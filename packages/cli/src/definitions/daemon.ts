import { type Command, Option } from 'commander';
import { subcommand } from './options.ts';

export function defineDaemon(program: Command): void {
  const daemon = subcommand(
    program,
    'daemon',
    'control the background process that supervises sessions and tasks',
    'aiq daemon install',
  );
  const commands = () => import('../commands/daemon-controls.ts');
  const service = () => import('../commands/daemon-service.ts');

  subcommand(daemon, 'run', 'run the daemon in the foreground', 'aiq daemon run')
    .addOption(new Option('--background').hideHelp())
    .action(async (options) => (await import('../commands/daemon-run.ts')).run(options));
  subcommand(daemon, 'start', 'start the daemon unless it is running', 'aiq daemon start')
    .addOption(new Option('--revive').hideHelp())
    .action(async (options) => (await commands()).start(options));
  subcommand(daemon, 'stop', 'stop the daemon; agents keep running', 'aiq daemon stop').action(async () =>
    (await commands()).stop(),
  );
  subcommand(
    daemon,
    'restart',
    'replace a running daemon with this version; agents keep running',
    'aiq daemon restart',
  ).action(async () => (await commands()).restart());
  subcommand(daemon, 'repair', 'point the service and the hooks at this aiq and this Node', 'aiq daemon repair').action(
    async () => (await commands()).repair(),
  );
  subcommand(daemon, 'status', 'say whether the daemon is running', 'aiq daemon status --json')
    .option('--json', 'print JSON')
    .action(async (options) => (await commands()).status(options));
  subcommand(daemon, 'preview', 'print the service file that install would write', 'aiq daemon preview').action(
    async () => (await service()).preview(),
  );
  subcommand(
    daemon,
    'install',
    'install the service, which starts the daemon at login and after a crash',
    'aiq daemon install',
  ).action(async () => (await service()).install());
  subcommand(daemon, 'uninstall', 'remove the service', 'aiq daemon uninstall').action(async () =>
    (await service()).uninstall(),
  );
}
