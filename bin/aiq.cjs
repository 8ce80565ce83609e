#!/usr/bin/env node
const main = `${__dirname}/../dist/main.cjs`;
// An install from git comes without its bundles.
if (!require('node:fs').existsSync(main)) {
  require('node:child_process').execFileSync(process.execPath, [`${__dirname}/../scripts/bundle.mjs`], {
    stdio: ['ignore', 2, 2],
  });
}
require(main);
