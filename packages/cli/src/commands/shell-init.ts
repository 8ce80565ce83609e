import { pathsFor } from '@aiq/store/paths';
import type { Command } from 'commander';
import { quote } from 'shlex';
import { aliasCheck } from '../everyday/aliases.ts';
import {
  bashCompletions,
  fishCompletions,
  fishQuote,
  type Level,
  levelsOf,
  zshCompletions,
} from '../everyday/completions.ts';
import type { Shell } from '../everyday/shells.ts';
import { print } from '../output.ts';

/** Puts the folder first, and only there, however often it runs. */
const posixPath = (shims: string): string => `_aiq_shims=${quote(shims)}
PATH=":$PATH:"
PATH=\${PATH//":$_aiq_shims:"/:}
export PATH="$_aiq_shims\${PATH%:}"
unset _aiq_shims`;

const POSIX_AIP = `function aip {
  local IFS=' '
  if [ $# -eq 0 ]; then command aiq run auto; else command aiq run auto -p "$*"; fi
}`;

/**
 * Quotes the rest of an `aip` line once it is accepted, whichever widget accepted it. A line from the history is one
 * quoted word already, and stays as it is.
 */
const ZSH_QUOTING = `_aiq_quote_prompt() {
  emulate -L zsh -o extended_glob
  local -a match mbegin mend
  [[ $CONTEXT == start && $BUFFER == (#b)([[:blank:]]#aip[[:blank:]]##)([^[:blank:]]*) ]] || return 0
  local lead=$match[1] text=$match[2]
  [[ $text == "\${(qq)\${(Q)text}}" ]] || BUFFER=$lead\${(qq)text}
}
if [[ -o interactive ]] && zmodload zsh/zle; then
  autoload -Uz add-zle-hook-widget
  add-zle-hook-widget line-finish _aiq_quote_prompt
fi`;

const FISH_AIP = `function aip --description 'ask whichever account has most room'
  if set -q argv[1]
    command aiq run auto -p "$argv"
  else
    command aiq run auto
  end
end`;

const SCRIPTS: Record<Shell, (shims: string, levels: Level[]) => string[]> = {
  zsh: (shims, levels) => [posixPath(shims), POSIX_AIP, ZSH_QUOTING, zshCompletions(levels)],
  bash: (shims, levels) => [posixPath(shims), POSIX_AIP, bashCompletions(levels)],
  fish: (shims, levels) => [
    `while set -l at (contains -i -- ${fishQuote(shims)} $PATH); set -e PATH[$at]; end`,
    `set -gx PATH ${fishQuote(shims)} $PATH`,
    FISH_AIP,
    fishCompletions(levels),
  ],
};

export function shellInit(shell: Shell, program: Command): void {
  const { shims } = pathsFor(process.env);
  print(aliasCheck(shell, shims), ...SCRIPTS[shell](shims, levelsOf(program)));
}
