/** Checks what works while the user is away: the daemon, its service and the notifications. */

import { daemonStatus } from '@aiq/api/client';
import { addressNotice } from '@aiq/api/dashboard-address';
import { API_VERSION } from '@aiq/api/protocol';
import { messageOf } from '@aiq/core/errors';
import { count } from '@aiq/core/text';
import { machineHazards } from '@aiq/os/night-hazards';
import type { Channel } from '@aiq/os/notify/send';
import { type ServiceSetting, serviceState } from '@aiq/os/service/service';
import type { Config } from '@aiq/store/config';
import type { Db } from '@aiq/store/database';
import { lastError } from '@aiq/store/launcher';
import { type Paths, pathsFor } from '@aiq/store/paths';
import { listedSessions } from '@aiq/store/sessions';
import { type Finding, fail, ok, warn } from './finding.ts';

const RESTART = '`aiq daemon restart`';

export async function checkDaemon(paths: Paths, config: Config, db: Db | null): Promise<Finding[]> {
  const status = await daemonStatus(paths);
  if (status === 'frozen') return [fail('daemon', 'It is running but does not answer.', `Run ${RESTART}.`)];
  if (status === 'down') {
    const live = db ? listedSessions(db).filter(({ state }) => state.endedAt === null).length : 0;
    if (live === 0) return [ok('daemon', 'Not running. It starts when it is needed.')];
    return [
      fail('daemon', `It is not running, so nothing supervises ${count(live, 'session')}.`, 'Run `aiq daemon start`.'),
    ];
  }
  const { pid, url, version, trouble } = status;
  if (version !== API_VERSION) return [fail('daemon', 'It is from another version of aiq.', 'Run `aiq daemon start`.')];
  if (trouble) return [fail('daemon', `It cannot ${trouble}.`, `It keeps trying. Its log is in ${paths.logs}.`)];
  const running = ok('daemon', `Running (pid ${pid})${url ? `, with its dashboard at ${url}` : '.'}`);
  const notice = url ? addressNotice(config, url) : 'The dashboard could not be started.';
  return notice
    ? [running, warn('daemon', notice, `Free the port or change daemon.listen, then run ${RESTART}.`)]
    : [running];
}

export async function checkService(setting: ServiceSetting, channels: Channel[]): Promise<Finding[]> {
  const [{ installed, active }, hazards] = await Promise.all([
    serviceState(setting),
    machineHazards(setting, channels),
  ]);
  const error = lastError(pathsFor(setting.env));
  const service =
    active === false
      ? fail(
          'service',
          `It is installed, but not running.${error ? ` Its last error: ${error}` : ''}`,
          'Run `aiq daemon install`.',
        )
      : ok('service', active ? 'Installed and running.' : 'Installed.');
  return [...(installed ? [service] : []), ...hazards.map(({ problem, fix }) => warn('overnight', problem, fix))];
}

/** With `send`, one try on each channel: a retry would hide the fault that the user is looking for. */
export async function checkNotifications(channels: Channel[], { config }: Paths, send: boolean): Promise<Finding[]> {
  const again = `in ${config}, then run \`aiq doctor --notify\`.`;
  if (channels.length === 0)
    return send
      ? [fail('notify', 'There is nowhere to send a test.', `Set notify.url or notify.command ${again}`)]
      : [];
  if (!send)
    return [ok('notify', `By ${channels.map(({ name }) => name).join(', ')}. \`aiq doctor --notify\` sends a test.`)];
  const test = { event: 'test', workspace: null, account: null, message: 'This is a test from aiq doctor.' };
  return Promise.all(
    channels.map((channel) =>
      channel.send(test).then(
        () => ok('notify', `Sent a test by ${channel.name}.${channel.ifUnseen ? ` ${channel.ifUnseen}` : ''}`),
        (error) =>
          fail(
            'notify',
            `No test went by ${channel.name}: ${messageOf(error)}.`,
            `Check notify.${channel.name} ${again}`,
          ),
      ),
    ),
  );
}
