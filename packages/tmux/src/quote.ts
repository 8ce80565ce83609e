/** One word of a tmux command line, whatever the text holds. */
export function quote(arg: string): string {
  if (arg.includes('\0')) throw new Error('tmux cannot take an argument that holds a NUL character');
  const escaped = arg.replace(
    /[\\"$~]|[^ -~\u0080-\uffff]/g,
    (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return `"${escaped}"`;
}

/**
 * A format that expands to this text, for arguments such as -c, -n and -s.
 * tmux takes any run of "#" before "[" for a style and does not halve it, so that bracket is spelled apart.
 */
export const literal = (text: string): string => text.replaceAll('#', '##').replaceAll('#[', '##{l:[}');
