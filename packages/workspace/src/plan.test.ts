import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stepsIn } from './plan.ts';

test.each([
  ['- [ ] a\n- [x] b\n- [X] c\n\n\n* [ ] d\n+ [ ] e\n1. [ ] f\n2) [ ] g', ['a', 'd', 'e', 'f', 'g']],
  ['> - [ ] a\r\n- [] b\r\n[ ] c\r\n• [ ] d\r\n-[ ] e', ['a', 'b', 'c', 'd', 'e']],
  ['- [ ] a\n  more\n\n  - [ ] inner\n- [ ] b\n\nProse.', ['a\n  more\n\n  - [ ] inner', 'b']],
  ['- [x] done\n\t- [ ] left\n- plain\n  - [ ] under\n    it', ['left', 'under\n  it']],
  ['```\n- [ ] code\n```\n<!--\n- [ ] hidden\n-->\n- [x](link)\n- [ ]\n', []],
  ['# One\n- [ ] Test\n# Two\n- [ ] Test', ['Test', 'Test']],
  [
    '1. [ ] a\n  - [ ] detail\n  ```\n  [ ] = f();\n  ```\n2. [ ] b',
    ['a\n  - [ ] detail\n  ```\n  [ ] = f();\n  ```', 'b'],
  ],
  ['<details><summary>More</summary>\n- [ ] a\n</details>', ['a']],
  ['Steps:\n3. [ ] a\n4. [ ] b', ['a', 'b']],
  ['Steps:\n\n    - [ ] a\n    - [ ] b', ['a', 'b']],
])('%j has the steps %j', (plan, steps) => {
  expect(stepsIn(plan)).toEqual(steps);
});

test('any list gives its unticked steps in order', () => {
  const step = fc.record({
    bullet: fc.constantFrom('-', '*', '+', '1.', '12)'),
    ticked: fc.boolean(),
    text: fc.stringMatching(/^[a-z][\w $`*<>|;]{0,20}[a-z]$/),
    after: fc.constantFrom('\n', '\r\n', '\n\n', '\n\n## Next\n'),
  });
  const holds = (steps) => {
    const plan = steps
      .map(({ bullet, ticked, text, after }) => `${bullet} [${ticked ? 'x' : ' '}] ${text}${after}`)
      .join('');
    expect(stepsIn(plan)).toEqual(steps.flatMap(({ ticked, text }) => (ticked ? [] : text)));
  };
  fc.assert(fc.property(fc.array(step), holds), { seed: 1 });
});
