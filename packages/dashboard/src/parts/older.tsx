import { useState } from 'preact/hooks';
import { request } from '../api.ts';
import { learnFolders } from '../folders.ts';
import { Action } from './actions.tsx';

/** Of ended sessions or tasks: the overview has this many, and each press shows this many more. */
const [LISTED, MORE] = [20, 100];

/** Gives `latest` with the older ones that the user has asked `path` for, in no order, and the button that asks. */
export function useOlder<T extends { id: string; workspace: string }>(latest: T[], path: string) {
  const [older, setOlder] = useState<T[]>([]);
  const [count, setCount] = useState(LISTED);
  const all = [...new Map([...older, ...latest].map((item) => [item.id, item])).values()];
  async function showOlder(): Promise<void> {
    const found = await request<T[]>(`${path}?count=${count + MORE}`);
    learnFolders(found);
    setOlder(found);
    setCount(count + MORE);
  }
  const more = all.length >= count && (
    <div class="row more">
      <Action label="Show older" kind="plain" action={showOlder} />
    </div>
  );
  return { all, more };
}
