/** Reads the steps of a plan: the unticked boxes of a Markdown file. */

/** People also write `-[ ]`, `- []`, `• [ ]` and a box with no bullet, and nest by any indent, which Markdown does not take. */
const OPEN_BOX = /^[\s>]*(?:(?:[-*+•–]|\d{1,9}[.)])\s*)?\[[ \u00a0]?\]\s+(?=\S)/;
const FENCE = /^[\s>]*(`{3,}|~{3,})/;

const indentOf = (line: string): number => line.replaceAll('\t', '    ').search(/[^ >]/);

/** For each line, whether it is in a block of code or in a comment. */
function hiddenLines(lines: string[]): boolean[] {
  let closer: string | undefined;
  return lines.map((line) => {
    const wasOpen = closer !== undefined;
    if (closer === undefined) closer = FENCE.exec(line)?.[1] ?? (/^\s*<!--(?!.*-->)/.test(line) ? '-->' : undefined);
    else if (closer === '-->' ? line.includes(closer) : FENCE.exec(line)?.[1]?.startsWith(closer)) closer = undefined;
    return wasOpen;
  });
}

/** Each step has the text that is nested under it. One that stands twice is meant twice. */
export function stepsIn(plan: string): string[] {
  const lines = plan.split(/\r\n?|\n/);
  const hidden = hiddenLines(lines);
  const steps: string[][] = [];
  let step: { margin: string; indent: number; lines: string[] } | undefined;
  for (const [index, line] of lines.entries()) {
    if (step && (hidden[index] || line.trim() === '' || indentOf(line) > step.indent)) {
      step.lines.push(line.startsWith(step.margin) ? line.slice(step.margin.length) : line);
      continue;
    }
    const box = hidden[index] ? undefined : OPEN_BOX.exec(line)?.[0];
    step = box
      ? { margin: /^[\s>]*/.exec(line)?.[0] ?? '', indent: indentOf(line), lines: [line.slice(box.length)] }
      : undefined;
    if (step) steps.push(step.lines);
  }
  return steps.map((own) => own.join('\n').trim());
}
