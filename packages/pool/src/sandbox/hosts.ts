/** The package registries that a sandbox may reach. */

import { join } from 'node:path';
import type { Env } from '@aiq/os/env';
import { expandHome } from '@aiq/os/env';
import { readRange } from '@aiq/os/tail';

const USUAL = `registry.npmjs.org registry.yarnpkg.com repo.yarnpkg.com npm.jsr.io jsr.io nodejs.org
  pypi.org files.pythonhosted.org crates.io index.crates.io static.crates.io proxy.golang.org sum.golang.org
  rubygems.org index.rubygems.org repo.maven.apache.org repo1.maven.org api.nuget.org repo.packagist.org`.split(/\s+/);

const LARGEST_FILE = 1024 * 1024;

const VARIABLE =
  /^(npm_config_(.*:)?registry|pip_(extra_)?index_url|uv_(default_|extra_)?index(_url)?|cargo_registries_\w+_index|goproxy)$/i;

/** A setting that names a registry, with the indented lines on which pip's lists go on. */
const SETTING =
  /^[ \t]*(?:(?:@[^\s:]+:)?registry|(?:extra[-_])?index(?:[-_]url)?|[\w.-]+\s*=\s*\{\s*index)[ \t]*[=:](.*(?:\r?\n[ \t]+https?:.*)*)/gim;

/** Allowing one of these would open every server of this machine. */
const LOOPBACK = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[.*\])$/;

export const cargoHome = (env: Env): string => expandHome(env.CARGO_HOME || '~/.cargo', env);

/** The workspace's own files are not among them, since the agent can edit those. */
function settingsFiles(env: Env): string[] {
  return [
    env.npm_config_userconfig || env.NPM_CONFIG_USERCONFIG || '~/.npmrc',
    env.npm_config_globalconfig || env.NPM_CONFIG_GLOBALCONFIG || join(process.execPath, '../../etc/npmrc'),
    ...(env.PIP_CONFIG_FILE ? [env.PIP_CONFIG_FILE] : []),
    `${env.XDG_CONFIG_HOME || '~/.config'}/pip/pip.conf`,
    '~/.pip/pip.conf',
    '~/Library/Application Support/pip/pip.conf',
    '/etc/pip.conf',
    join(cargoHome(env), 'config.toml'),
    join(cargoHome(env), 'config'),
  ].map((path) => expandHome(path, env));
}

export function registriesIn(text: string): string[] {
  return [...text.replace(/^\uFEFF/, '').matchAll(SETTING)].flatMap(([, value = '']) =>
    hostsIn(value.replace(/\s[#;].*/g, '')),
  );
}

const hostsIn = (text: string): string[] =>
  (text.match(/https?:\/\/[^\s"',|]+/gi) ?? [])
    .flatMap((url) => (URL.canParse(url) ? new URL(url).hostname : []))
    .filter((host) => /^[\w-]+(\.[\w-]+)+$/.test(host) && !LOOPBACK.test(host));

export function registryHosts(env: Env): string[] {
  const inFiles = settingsFiles(env).flatMap((path) => registriesIn(String(readRange(path, 0, LARGEST_FILE))));
  const inVariables = Object.entries(env).flatMap(([name, value]) => (VARIABLE.test(name) ? hostsIn(value) : []));
  return [...USUAL, ...inFiles, ...inVariables];
}
