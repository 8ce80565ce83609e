/** Short names for folders, by which those on the page can be told apart. */

/** Each name, with the folders that have it. */
const namesakes = new Map<string, Set<string>>();
/** The checkout that each of aiq's worktrees was made of. */
const checkouts = new Map<string, string>();

const tail = (path: string, parts: number): string => path.split('/').slice(-parts).join('/');

export function learnFolders(places: { workspace: string; checkout?: string | null }[]): void {
  for (const { workspace, checkout } of places) {
    if (checkout) checkouts.set(workspace, checkout);
    const path = checkout ?? workspace;
    namesakes.set(tail(path, 1), (namesakes.get(tail(path, 1)) ?? new Set<string>()).add(path));
  }
}

/** As much of the end of `path` as no other folder has. A worktree is named after its checkout. */
export function folderName(path: string): string {
  const checkout = checkouts.get(path);
  if (checkout) return `${folderName(checkout)} (${tail(path, 1)})`;
  const others = [...(namesakes.get(tail(path, 1)) ?? [])].filter((other) => other !== path);
  let parts = 1;
  while (others.some((other) => tail(other, parts) === tail(path, parts))) parts++;
  return tail(path, parts) || path;
}
