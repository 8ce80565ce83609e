import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, write } from '@aiq/rehearsal/files';
import type { World } from '@aiq/rehearsal/world';
import { expect } from 'vitest';
import { linesOf } from './support/everyday.ts';
import { openTerminal } from './support/terminal.ts';
import { test } from './support/test.ts';

/** Opens a shell that has loaded the set-up twice, and in which `aiq` then only records its arguments. */
async function openShell(w: World, shell: 'zsh' | 'bash' | 'fish', before = '') {
  const data = join(w.root, "it's [a] $data");
  const log = join(w.root, 'calls');
  write(join(w.root, 'recorder/aiq'), `#!/bin/sh\nprintf '%s\\0' "$#:$*" >> ${log}\n`, 0o755);
  const load = shell === 'fish' ? 'aiq shell-init fish | source' : `eval "$(aiq shell-init ${shell})"`;
  const prompt = shell === 'fish' ? 'function fish_prompt; printf "ready> "; end' : 'PS1="ready> "';
  const lines = [
    before,
    load,
    load,
    `printenv PATH > ${w.root}/path`,
    `export PATH="${w.root}/recorder:$PATH"`,
    prompt,
  ];
  const file = { zsh: '.zshrc', bash: '.bashrc', fish: '.config/fish/config.fish' }[shell];
  write(join(w.home, file), `${lines.join('\n')}\n`);
  // Without this folder, fish sets about reading every manual page.
  write(join(w.home, '.local/share/fish/generated_completions/.keep'), '');
  const terminal = await openTerminal(w, [shell, '-i'], { env: { AIQ_DATA_DIR: data } });
  await terminal.waitFor('ready>');
  const calls = () =>
    attempt(() => readFileSync(log, 'utf8'), '')
      .split('\0')
      .slice(0, -1);

  /** Types a line and presses `keys` and Enter. Returns the count and the words that aiq got. */
  async function enter(line: string, ...keys: string[]): Promise<string> {
    const count = calls().length;
    if (line) await terminal.type(line);
    await terminal.press(...keys, 'Enter');
    const call = await w.until(`call for ${line}`, () => calls()[count]);
    await terminal.waitFor(/ready> *\n*$/);
    return call;
  }
  return { enter, terminal, shims: join(data, 'shims') };
}

for (const shell of ['zsh', 'bash', 'fish'] as const) {
  test(`${shell} gets the PATH, completions and aip`, async ({ w }) => {
    const { enter, shims } = await openShell(w, shell, shell === 'zsh' ? 'autoload -Uz compinit; compinit -u' : '');
    const path = linesOf(join(w.root, 'path'))[0]?.split(':');
    expect(path?.lastIndexOf(shims)).toBe(0);
    expect(path).not.toContain('');
    expect(await enter('aip why is port 8080 busy')).toBe('4:run auto -p why is port 8080 busy');
    expect(await enter('aip')).toBe('2:run auto');
    expect(await enter('aiq shim unin', 'Tab')).toBe('2:shim uninstall');
    expect(await enter('aiq run auto --yolo --model-t', 'Tab')).toBe('4:run auto --yolo --model-tier');
    expect(await enter('aiq shell-init fi', 'Tab')).toBe('2:shell-init fish');
  });
}

test("in zsh a prompt arrives as typed, also from the history, beside the user's own widget", async ({ w }) => {
  const widget = `mine() { echo >> ${w.root}/accepted; zle .accept-line }; zle -N accept-line mine; setopt rc_quotes`;
  const { enter } = await openShell(w, 'zsh', widget);
  const prompts = [
    "what's in *.ts? wow!! a | b > c; $(id) `id` \\n # é",
    '\'tis "odd',
    '-p  two  spaces',
    "'a' or 'b'",
  ];
  for (const prompt of prompts) {
    expect(await enter(`aip ${prompt}`)).toBe(`4:run auto -p ${prompt}`);
    expect(await enter('', 'Up')).toBe(`4:run auto -p ${prompt}`);
  }
  expect(await enter('aiq aip $((1 + 1))')).toBe('2:aip 2');
  expect(linesOf(join(w.root, 'accepted'))).toHaveLength(2 * prompts.length + 1);
});
