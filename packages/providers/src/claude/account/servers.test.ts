import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sandbox } from '../fixtures/sandbox.ts';
import { mirrorServers, ownServers } from './servers.ts';

function homes() {
  const box = sandbox();
  const read = () => JSON.parse(readFileSync(join(box.home.dir, '.claude.json'), 'utf8'));
  let edits = 0;
  function mirror(theirs: unknown) {
    // Writes this quick can leave a file's time as it was, so its size changes.
    box.put(
      '.claude.json',
      `${typeof theirs === 'string' ? theirs : JSON.stringify(theirs)}${' '.repeat(++edits * 500)}`,
    );
    mirrorServers(box.home);
    return read();
  }
  return { ...box, mirror };
}

const servers = fc.dictionary(fc.constantFrom('a', 'b.c', '*', 'constructor'), fc.record({ key: fc.nat(2) }), {
  noNullPrototype: true,
});

test("after any history a home has the user's servers as they are now, its own, and nothing else of the user's", () => {
  const { home, put, mirror } = homes();
  fc.assert(
    fc.property(fc.array(fc.tuple(servers, servers), { minLength: 1, maxLength: 4 }), (history) => {
      rmSync(home.dir, { recursive: true, force: true });
      put('a/.claude.json', { oauthAccount: 'ours', mcpServers: { own: {} } });
      for (const [user, local] of history) {
        const projects = { '/a.b': { mcpServers: local, hasTrustDialogAccepted: true } };
        const {
          mcpServers,
          projects: mirrored,
          ...rest
        } = mirror({ oauthAccount: 'theirs', primaryApiKey: 'k', mcpServers: user, projects });
        expect([mcpServers, rest]).toEqual([{ ...user, own: {} }, { oauthAccount: 'ours' }]);
        expect({ mcpServers: {}, ...mirrored?.['/a.b'] }).toEqual({ mcpServers: local });
      }
    }),
    { seed: 18, numRuns: 40 },
  );
});

test('what an account has of its own stays, and a malformed file of the user removes nothing', () => {
  const { home, put, mirror } = homes();
  const off = (disabledMcpServers: string[]) => ({ '/p': { disabledMcpServers } });
  put('a/.claude.json', { mcpServers: { copied: 1, differs: 'ours' }, projects: off([]) });
  const first = mirror({ mcpServers: { copied: 1, differs: 1 }, projects: off(['copied']) });
  expect(first).toEqual({ mcpServers: { copied: 1, differs: 'ours' }, projects: off(['copied']) });
  expect(ownServers(home)).toEqual(['differs']);
  expect(mirror('{"mcpSer')).toEqual(first);

  put('a/.claude.json', { ...first, projects: off([]) });
  expect(mirror({ mcpServers: { copied: 2 }, projects: off(['copied']) })).toEqual({
    mcpServers: { copied: 2, differs: 'ours' },
    projects: off([]),
  });
});
