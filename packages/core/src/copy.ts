/** A deep copy of plain data, several times faster than a trip through JSON. */
export function copyOf<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf) as T;
  const fields = { ...value };
  for (const key in fields) if (typeof fields[key] === 'object') fields[key] = copyOf(fields[key]);
  return fields;
}
