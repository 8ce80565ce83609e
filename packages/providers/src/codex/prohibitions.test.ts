import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forbiddenIn, forbiddingHooks } from './prohibitions.ts';

function refuses(kind: 'command' | 'server-tool', pattern: string, tool: string, command = ''): boolean {
  const [hook] = forbiddingHooks([{ kind, pattern, rule: '', source: '' }]);
  const input = JSON.stringify({ tool_name: tool, tool_input: { command } });
  const reply = execFileSync('sh', ['-c', hook?.handler.command ?? ''], { input, encoding: 'utf8' });
  return reply !== '' && JSON.parse(reply).hookSpecificOutput.permissionDecision === 'deny';
}

test.for<[string, string, boolean]>([
  ['git push *', 'git push', true],
  ['git push *', 'cd "a b" && git  push origin\nls', true],
  ['git push *', 'ls\nX=1 timeout 5 git push', true],
  ['git push *', 'echo $(git push)', true],
  ['git push *', 'git pushd', false],
  ['git push *', 'echo git push', false],
  ['git * --force', 'git push origin --force', true],
  ['git * --force', 'git push; echo --force', false],
  ['rm -rf /', 'rm -rf /tmp/x', false],
  ['*', 'ls', true],
])('%j on %j refuses: %s', ([pattern, command, refused]) => {
  expect(refuses('command', pattern, 'Bash', command)).toBe(refused);
});

test("a server's tools are refused by name", () => {
  expect(['mcp__my_db__drop', 'mcp__other__drop'].map((tool) => refuses('server-tool', 'mcp__my-db__*', tool))).toEqual(
    [true, false],
  );
});

test("a rule's text stays text: it refuses itself, and no other command", () => {
  fc.assert(
    fc.property(fc.string({ maxLength: 12 }), (text) => {
      const command = `x${text}x`;
      return refuses('command', command, 'Bash', command) && !refuses('command', command, 'Bash', 'ls');
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('reads the forbidding rules of a rules file, and owns up to one that it cannot read', () => {
  const text = `# prefix_rule(pattern=["old"], decision="forbidden")
prefix_rule(pattern=["ls"], decision="allow")
prefix_rule(decision='forbidden', pattern=['git', ['push', 'clean'],])
prefix_rule(pattern=WORDS, decision="forbidden")`;
  for (const saved of [text, text.replaceAll('\n', '\r\n')])
    expect(forbiddenIn(saved, '').map((rule) => ('pattern' in rule ? rule.pattern : rule.kind))).toEqual([
      'git push *',
      'git clean *',
      'other',
    ]);
});
