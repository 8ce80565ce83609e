import type { Sandbox } from '@aiq/core/sandbox';
import { expect, test } from 'vitest';
import type { Layer, Settings } from '../settings.ts';
import { counterWidenings } from './widenings.ts';

const sandbox: Sandbox = {
  workspace: '/h/src/app',
  writable: ['/scratch'],
  readOnly: [],
  hidden: ['/h/.ssh'],
  hosts: ['registry.test', '*.corp.test'],
  env: {},
  hiddenEnv: [],
};
const counter = (settings: Settings, scope: Layer['scope'] = 'user') =>
  counterWidenings([{ scope, source: '/h/.claude/settings.json', settings }], [], sandbox, sandbox.workspace, {
    HOME: '/h',
  });

test('denies what the settings add, and leaves what the policy has anyway', () => {
  const allow = [
    'Edit(src/**)',
    'Edit(~/notes/*.md)',
    'Edit(/plans/**)',
    'Write(//scratch/x)',
    'WebFetch(domain:a.corp.test)',
    'WebFetch(domain:b.test)',
  ];
  expect(
    counter({
      permissions: { allow, additionalDirectories: ['../lib'] },
      sandbox: {
        enabled: false,
        excludedCommands: [],
        filesystem: { allowWrite: ['~/.kube'] },
        network: { allowedDomains: ['*.c.test'] },
      },
    }),
  ).toEqual({ paths: ['/h/notes', '/h/.claude/plans', '/h/src/lib', '/h/.kube'], hosts: ['b.test', '*.c.test'] });
});

test.for<[Settings, string, Layer['scope']?]>([
  [{ permissions: { allow: ['Edit(~/src/**)'] } }, 'sandbox.allow_write'],
  [{ permissions: { allow: ['Edit(//**)'] } }, 'sandbox.allow_write'],
  [{ permissions: { allow: ['WebFetch(domain:*)'] } }, 'sandbox.allow_hosts'],
  [{ sandbox: { filesystem: { allowRead: ['~/.ssh/id'] } } }, 'allowRead'],
  [{ sandbox: { network: { httpProxyPort: 8080 } } }, 'sandbox.network.httpProxyPort'],
  [{ sandbox: { ofALaterVersion: true } }, 'sandbox.ofALaterVersion'],
  [{ sandbox: { enabled: false } }, 'sandbox.enabled', 'managed'],
])('refuses %j, which nothing can counter', ([settings, words, scope]) => {
  expect(() => counter(settings, scope)).toThrow(words);
});
