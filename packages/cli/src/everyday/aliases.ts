/** Shell code that finds an alias or a function which has a shim's name and does not lead to the shim. */

import { quote } from 'shlex';
import { fishQuote } from './completions.ts';
import type { Shell } from './shells.ts';
import { SHIMMED } from './shims.ts';

const NAMES = SHIMMED.map(({ name }) => name).join(' ');

/** The warning for the shell's variables `kind` and `name`. */
const warning = (kind: string, name: string): string =>
  `aiq: warning: your ${kind} ${name} goes round the shim, and so round your accounts and workspace rules. Remove it, or have it run plain ${name}.`;

/** Finds the kind and the name in each warning. */
export const WARNING = /aiq: warning: your (alias|function) (\S+) goes round the shim/g;

/** A definition leads to the shim if it has the bare name, the shim's path or `aiq run` as a word. */
const posix = (shims: string): string => `_aiq_check() {
  case " $3 " in
    *AIQ_BYPASS=1*) ;;
    *[[:space:]\\"\\'\\\\\\;]"$2"[[:space:]\\"\\'\\;]* | *shims/"$2"* | *'aiq run '*) return ;;
  esac
  echo "${warning('$1', '$2')}" >&2
}
for _aiq_name in ${NAMES}; do
  [ -x ${quote(shims)}/$_aiq_name ] || continue
  if alias $_aiq_name >/dev/null 2>&1; then
    _aiq_text=$(alias $_aiq_name)
    _aiq_check alias $_aiq_name "\${_aiq_text#*=}"
  fi
  if typeset -f $_aiq_name >/dev/null 2>&1; then
    _aiq_text=$(typeset -f $_aiq_name)
    _aiq_check function $_aiq_name "\${_aiq_text#*\\{}"
  fi
done
unset -f _aiq_check
unset _aiq_name _aiq_text`;

/** In fish an alias is a function. */
const fish = (shims: string): string => `for _aiq_name in ${NAMES}
  test -x ${fishQuote(shims)}/$_aiq_name; and functions -q $_aiq_name; or continue
  set -l body (functions $_aiq_name | string match -rv '^(#|function )' | string join ' ')
  if string match -q '*AIQ_BYPASS=1*' -- "$body"; or not string match -rq "(^|[ ;]|shims/)$_aiq_name([ ;]|\\$)|aiq run " -- "$body"
    echo "${warning('function', '$_aiq_name')}" >&2
  end
end
set -e _aiq_name`;

/** Code that warns on stderr of each one that the shell has by now. */
export const aliasCheck = (shell: Shell, shims: string): string => (shell === 'fish' ? fish : posix)(shims);
