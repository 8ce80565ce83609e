import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { call } from '@aiq/api/client';
import { ensureDaemon } from '@aiq/api/daemon-control';
import { addressNotice } from '@aiq/api/dashboard-address';
import { env, open } from '../context.ts';
import { print } from '../output.ts';

/** An opener that finds no browser says so at once. One that is still running is the browser itself. */
const OPENER_MS = 2000;

function openInBrowser(page: string): Promise<boolean> {
  const opener = env.BROWSER || (process.platform === 'darwin' ? 'open' : 'xdg-open');
  return new Promise((resolve) => {
    const child = spawn(opener, [page], { env, detached: true, stdio: 'ignore' });
    child.on('error', () => resolve(false)).on('exit', (code) => resolve(code === 0));
    setTimeout(() => {
      child.unref();
      resolve(true);
    }, OPENER_MS).unref();
  });
}

export async function ui(options: { print?: boolean }): Promise<void> {
  const { paths, config } = open();
  await ensureDaemon(paths, env);
  // Any user can read a process's arguments, so the browser gets a private file that leads to the link.
  // A snap may read the home folder, but nothing hidden in it.
  const folder = existsSync(join(homedir(), 'snap')) ? homedir() : paths.data;
  const { url, link, page } = await call(paths, 'ui.link', options.print ? {} : { folder });
  const notice = addressNotice(config, url);
  if (notice) process.stderr.write(`aiq: ${notice}\n`);
  if (!page) print(link);
  else if (await openInBrowser(page)) print(`Opening ${url} in your browser. \`aiq ui --print\` gives a link instead.`);
  else print('No browser could be opened. This link signs you in, once, within ten minutes:', link);
}
