// Usage: node scripts/check-imports.mjs [ROOT]     Checks that the packages' imports point one way.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, relative, resolve } from 'node:path';

const root = resolve(process.argv[2] ?? join(import.meta.dirname, '..'));

/** @type {Record<string, string[]>} What each package's source may import. */
const MAY_IMPORT = {
  core: [],
  tmux: [],
  rehearsal: [],
  store: ['core'],
  providers: ['core'],
  dashboard: ['core'],
  pool: ['core', 'store', 'providers'],
  daemon: ['core', 'store', 'providers', 'pool', 'tmux'],
  cli: ['core', 'store', 'providers', 'pool', 'tmux', 'daemon', 'rehearsal'],
};

const VENDOR = 'claude|anthropic|codex|openai|gemini|antigravity|agy';
const VENDOR_NAME = new RegExp(`(?<![a-z])(${VENDOR})`, 'i');
const VENDOR_FOLDER = new RegExp(`^@aiq/(providers|rehearsal)/(${VENDOR})/`);

/** Static imports and re-exports, as the formatter writes them, and `import()` or `require()` of a literal. */
const IMPORT = /^(?:import|export)\s+(type\s)?(?:[^;'"=]*?\sfrom\s+)?'([^']+)'|\b(?:import|require)\(\s*'([^']+)'/gm;

/**
 * Why `file` of the package `from` may not import `specifier`, if it may not.
 * @param {{ from: string, file: string, specifier: string, typeOnly: boolean }} use
 */
function objection({ from, file, specifier, typeOnly }) {
  if (specifier.startsWith('.')) {
    const leaves = relative(join(root, 'packages', from), resolve(dirname(file), specifier)).startsWith('..');
    // The root's manifest holds the version.
    const isManifest = resolve(dirname(file), specifier) === join(root, 'package.json');
    return leaves && !isManifest ? 'a relative import may not leave its package' : undefined;
  }
  if (isTest(file)) return undefined;
  if (from === 'core' && isBuiltin(specifier)) return "core may not import Node's modules";
  const to = /^@aiq\/([^/]+)/.exec(specifier)?.[1];
  if (!to || to === from) return undefined;
  if (VENDOR_FOLDER.test(specifier)) return "a vendor's folder is private to its package";
  if (from === 'dashboard' && typeOnly) return undefined;
  if (specifier === '@aiq/tmux/client' && from !== 'daemon') return 'only daemon holds a tmux control connection';
  return MAY_IMPORT[from]?.includes(to) ? undefined : `${from} may not import ${to}`;
}

/** Tests and their fixtures may use any package. @param {string} file */
const isTest = (file) => /\.test\.tsx?$|\/fixtures\//.test(relative(root, file));

/** @param {string} from @param {string} file */
function* problemsIn(from, file) {
  const text = readFileSync(file, 'utf8');
  /** @param {number} index */
  const place = (index) => `${relative(root, file)}:${text.slice(0, index).split('\n').length}`;
  for (const match of text.matchAll(IMPORT)) {
    const specifier = match[2] ?? match[3] ?? '';
    const reason = objection({ from, file, specifier, typeOnly: Boolean(match[1]) });
    if (reason) yield `${place(match.index)}: ${specifier}: ${reason}`;
  }
  const vendor = from === 'core' && !isTest(file) && VENDOR_NAME.exec(text);
  if (vendor) yield `${place(vendor.index)}: ${vendor[0]}: core may not name a vendor`;
}

const problems = readdirSync(join(root, 'packages')).flatMap((name) => {
  const src = join(root, 'packages', name, 'src');
  if (!existsSync(src)) return [];
  if (!MAY_IMPORT[name]) return [`packages/${name}: scripts/check-imports.mjs does not say what it may import`];
  return readdirSync(src, { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.tsx?$/.test(path))
    .flatMap((path) => [...problemsIn(name, join(src, path))]);
});

for (const problem of problems) console.error(problem);
if (problems.length > 0) process.exitCode = 1;
