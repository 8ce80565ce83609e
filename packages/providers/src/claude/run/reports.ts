/** An interactive Claude Code tells of its quota through its status line. hooks/report-quota.sh is the other side. */

import { join } from 'node:path';
import { statOf } from '@aiq/os/files';
import { readEdge } from '@aiq/os/tail';
import type { QuotaReports } from '../../everyday.ts';
import { parseJson } from '../../loose-json.ts';
import { skimFlags } from '../flags.ts';
import { projectAt } from '../project.ts';
import { statusWindows } from '../readings.ts';

/** These hold no conversation of their own, and may take no settings. */
const SUBCOMMANDS = /^(agents|attach|daemon|kill|logs|rc|remote-control|respawn|rm|stop|ultrareview)$/;

export const reports: QuotaReports = {
  async command({ home }, command, { cwd, scratch, hooksDir }) {
    const { flags, operands } = skimFlags(command.args);
    if (SUBCOMMANDS.test(operands[0] ?? '')) return command;
    const { readLayers, statusLineAround, withSettings } = await import('../settings.ts');
    const { layers, faults } = readLayers(home, projectAt(cwd), flags);
    // The CLI says best what is wrong with its settings.
    if (faults.length > 0) return command;
    const statusLine = statusLineAround(['sh', join(hooksDir, 'report-quota.sh'), `${scratch}.status`], layers);
    // A timer would cut the user's own status line short if that is slow.
    const own = layers.findLast(({ settings }) => settings.statusLine)?.settings.statusLine;
    const settings = { statusLine: own ? { ...statusLine, refreshInterval: own.refreshInterval } : statusLine };
    return withSettings(command, layers, settings, `${scratch}.settings.json`);
  },

  read(_home, _siblings, { scratch, since }) {
    const file = `${scratch}.status`;
    const writtenAt = statOf(file)?.mtimeMs ?? 0;
    return writtenAt < since
      ? []
      : [{ windows: statusWindows(parseJson(readEdge(file, 'head').at(-1) ?? ''), writtenAt) }];
  },
};
