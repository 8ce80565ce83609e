/** A company's npm registry: on loopback, under a CA of its own, with the packages that this checkout has installed. */
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { createServer } from 'node:https';
import { basename, join } from 'node:path';
import { write } from '@aiq/rehearsal/files';
import { listen } from '@aiq/rehearsal/loopback';
import { execa } from 'execa';
import { generate } from 'selfsigned';
import { ROOT } from './checkout.ts';

const STORE = join(ROOT, 'node_modules/.pnpm');
const IP_ADDRESS = 7;

const foldersOf = (name: string): string[] =>
  readdirSync(STORE)
    .filter((entry) => entry.startsWith(`${name.replace('/', '+')}@`))
    .map((entry) => join(STORE, entry, 'node_modules', name));

/** The package as it was published, without what its install script has built. */
async function tarballOf(folder: string, scratch: string): Promise<Uint8Array> {
  const built = existsSync(join(folder, 'binding.gyp')) ? join(folder, 'build') : null;
  const filter = (path: string) => path !== built && path !== join(folder, 'node_modules');
  // A copy, since tar would pack pnpm's hard links as links.
  cpSync(folder, join(scratch, 'package'), { recursive: true, filter });
  return (await execa('tar', ['-cf', '-', '-C', scratch, 'package'], { encoding: 'buffer' })).stdout;
}

export async function startRegistry(scratch: string) {
  const keys = await generate([{ name: 'commonName', value: 'A company' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [
      { name: 'basicConstraints', cA: true },
      { name: 'subjectAltName', altNames: [{ type: IP_ADDRESS, ip: '127.0.0.1' }] },
    ],
  });
  /** The names of the packages that were downloaded. */
  const served = new Set<string>();
  const tarballs: string[] = [];

  const server = createServer({ key: keys.private, cert: keys.cert }, async ({ url = '', headers }, response) => {
    const name = decodeURIComponent(url.slice(1));
    if (name.startsWith('-/')) {
      const folder = tarballs[Number(basename(name, '.tgz'))] ?? '';
      served.add(folder.split('/node_modules/').at(-1) ?? '');
      return response.end(await tarballOf(realpathSync(folder), join(scratch, crypto.randomUUID())));
    }
    const versions = foldersOf(name).map((folder) => {
      const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
      if (!tarballs.includes(folder)) tarballs.push(folder);
      return [
        manifest.version,
        { ...manifest, dist: { tarball: `https://${headers.host}/-/${tarballs.indexOf(folder)}.tgz` } },
      ];
    });
    response.writeHead(versions.length > 0 ? 200 : 404, { 'content-type': 'application/json' });
    return response.end(JSON.stringify({ name, 'dist-tags': {}, versions: Object.fromEntries(versions) }));
  });
  const { url, close } = await listen(server);
  return { url: url.replace('http', 'https'), caFile: write(join(scratch, 'ca.pem'), keys.cert), served, close };
}
