// `npm start` sets up and runs `aiq rehearse`. `npm start -- ARGS` runs `aiq ARGS`, as if it were installed.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { prepareCheckout, provideClis } from './checkout.mjs';
import { root } from './steps.mjs';

prepareCheckout('run');
const args = process.argv.length > 2 ? process.argv.slice(2) : ['rehearse'];
const { env } = process;

// npm puts node_modules/.bin of this folder and of each one above it first on PATH, and then a folder of its own.
// The tests' pinned CLIs go last instead, so that they serve only where the user has installed none.
const dirs = (env.PATH ?? '').split(':');
const usersDirs = dirs.slice(dirs.findIndex((dir) => dir.endsWith('/node-gyp-bin')) + 1);
env.PATH = [...usersDirs, join(root, 'node_modules/.bin')].join(':');
if (args[0] === 'rehearse') env.PATH = [env.PATH, ...provideClis()].join(':');

if (env.INIT_CWD) {
  process.chdir(env.INIT_CWD);
  env.PWD = env.INIT_CWD;
}
// These describe aiq's own package, and would mislead an npm or nvm that the agent runs in the user's project.
const NPM_RUN =
  /^(INIT_CWD$|npm_(package_|lifecycle_|command$|(node_)?execpath$|config_((local_|global_)?prefix|user_agent)$))/;
for (const name of Object.keys(env)) if (NPM_RUN.test(name)) delete env[name];

// In this process, so that signals and the exit code need no relay.
const bin = join(root, 'bin/aiq.cjs');
process.argv = [process.execPath, bin, ...args];
createRequire(bin)(bin);
