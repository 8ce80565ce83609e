/**
 * Keeps the user's text from being a command. The CLI runs a prompt that starts with `/`, and replaces `@name` with
 * any file that the name resembles. Its escape for `@` stays in the text, so the model is told what it means.
 */
export function literal(prompt: string): string {
  const text = prompt.trimStart().startsWith('/') ? `The request:\n${prompt}` : prompt;
  const escaped = text.replace(/@(?=[^ \t\r\n])/g, '\\@');
  return escaped === text ? text : `${escaped}\n\n(One backslash was put before each at sign above. Read it without.)`;
}
