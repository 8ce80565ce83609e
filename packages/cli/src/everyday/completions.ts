/** Tab completion for each shell, from the command line's own definitions. */
import type { Command } from 'commander';
import { quote } from 'shlex';

interface Choice {
  word: string;
  about: string;
}

/** What may follow `path`, such as `aiq long`. */
export interface Level {
  path: string;
  /** Subcommands, or the values of an argument. Where there are none, file names are offered. */
  words: Choice[];
  flags: Choice[];
}

export function levelsOf(command: Command, path = command.name()): Level[] {
  const help = command.createHelp();
  const subcommands = help.visibleCommands(command).filter((sub) => command.commands.includes(sub));
  const values = command.registeredArguments.flatMap(({ argChoices = [], description }) =>
    argChoices.map((word) => ({ word, about: description })),
  );
  const words = [...subcommands.map((sub) => ({ word: sub.name(), about: sub.description() })), ...values];
  const flags = help
    .visibleOptions(command)
    .flatMap(({ long, description: about }) => (long ? { word: long, about } : []));
  return [{ path, words, flags }, ...subcommands.flatMap((sub) => levelsOf(sub, `${path} ${sub.name()}`))];
}

export const fishQuote = (text: string): string => `'${text.replace(/[\\']/g, '\\$&')}'`;

const known = (levels: Level[]): string => levels.map(({ path }) => quote(path)).join('|');

const cases = (levels: Level[], spell: (choices: Choice[]) => string): string =>
  levels
    .map(({ path, words, flags }) => `    ${quote(path)}) names=${spell(words)} flags=${spell(flags)} ;;`)
    .join('\n');

export const bashCompletions = (levels: Level[]): string => `_aiq() {
  local at=aiq word names flags typed=\${COMP_WORDS[COMP_CWORD]}
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case "$at $word" in *' --') return ;; ${known(levels)}) at="$at $word" ;; esac
  done
  case $at in
${cases(levels, (choices) => quote(choices.map(({ word }) => word).join(' ')))}
  esac
  [[ $typed != -* ]] || names=$flags
  COMPREPLY=($(compgen -W "$names" -- "$typed"))
}
complete -o default -F _aiq aiq`;

export const zshCompletions = (levels: Level[]): string => `_aiq() {
  local at=aiq word
  local -a names flags
  for word in "\${(@)words[2,CURRENT-1]}"; do
    case "$at $word" in *' --') _files; return ;; ${known(levels)}) at="$at $word" ;; esac
  done
  case $at in
${cases(levels, (choices) => `(${choices.map(({ word, about }) => quote(`${word}:${about}`)).join(' ')})`)}
  esac
  if [[ $PREFIX == -* ]]; then _describe option flags; else _describe command names || _files; fi
}
# compinit may come later in the start-up file.
_aiq_compdef() {
  (( ! $+functions[compdef] )) || compdef _aiq aiq
  add-zsh-hook -d precmd _aiq_compdef
}
autoload -Uz add-zsh-hook
_aiq_compdef
add-zsh-hook precmd _aiq_compdef`;

export function fishCompletions(levels: Level[]): string {
  const rules = levels.flatMap(({ path, words, flags }) => {
    const rule = `complete -c aiq -n ${fishQuote(`__aiq_at "${path}"`)}`;
    return [
      ...words.map(({ word, about }) => `${rule} -f -a ${word} -d ${fishQuote(about)}`),
      ...flags.map(({ word, about }) => `${rule} -l ${word.slice(2)} -d ${fishQuote(about)}`),
    ];
  });
  return `function __aiq_at
  set -l at aiq
  for word in (commandline -opc)[2..-1]
    test "$word" = --; and return 1
    contains -- "$at $word" ${levels.map(({ path }) => fishQuote(path)).join(' ')}; and set at "$at $word"
  end
  test "$at" = "$argv[1]"
end
complete -e -c aiq
${rules.join('\n')}`;
}
