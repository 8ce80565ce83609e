import stringWidth from 'fast-string-width';

/** One line for each row, with the columns lined up. Cells may be coloured. */
export function table(rows: string[][]): string[] {
  const widths: number[] = [];
  const measured = rows.map((row) => row.map((cell) => ({ cell, width: stringWidth(cell) })));
  for (const row of measured)
    for (const [column, { width }] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, width);
  return measured.map((row) =>
    row
      .map(({ cell, width }, column) => cell + ' '.repeat((widths[column] ?? 0) - width))
      .join('  ')
      .trimEnd(),
  );
}
