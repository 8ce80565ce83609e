// A package comes without its bundles: npm cannot build one that it installs from git, and they name their SQLite addon.
const { spawnSync } = require('node:child_process');
const { accessSync, constants, existsSync, readdirSync, rmSync, statSync } = require('node:fs');
const { homedir } = require('node:os');
const { basename, dirname } = require('node:path');

/** An installation that belongs to another user gets a folder in this user's cache, a new one after each upgrade. */
function folderFor(/** @type {string} */ root) {
  try {
    accessSync(root, constants.W_OK);
    return `${root}/dist`;
  } catch {
    const { ino, ctimeMs } = statSync(`${root}/package.json`);
    return `${process.env.XDG_CACHE_HOME || `${homedir()}/.cache`}/aiq/${encodeURIComponent(root).slice(-200)}/${ino}-${ctimeMs}`;
  }
}

/** Builds the bundles unless they are there, and returns their folder. */
exports.bundles = (/** @type {string} */ root) => {
  const dist = folderFor(root);
  if (existsSync(`${dist}/main.cjs`)) return dist;
  const { status, stderr } = spawnSync(process.execPath, [`${root}/scripts/bundle.mjs`, dist], { encoding: 'utf8' });
  if (status === 0) {
    // The folder beside it in the cache holds the bundles from before the upgrade.
    for (const name of dist === `${root}/dist` ? [] : readdirSync(dirname(dist)))
      if (name !== basename(dist)) rmSync(`${dirname(dist)}/${name}`, { recursive: true, force: true });
    return dist;
  }
  const cause = /^.*(?:Error|ERROR).*$/m.exec(stderr)?.[0] ?? 'the build was ended';
  console.error(
    `aiq: could not build ${dist} (${cause.trim()}). In a checkout run \`npm start\`; otherwise install aiq again.`,
  );
  process.exit(1);
};
