/** What the queue's tests and its benchmark share. */
import type { TaskDetail } from '@aiq/api/documents/task-detail';
import type { TaskView } from '@aiq/api/documents/tasks';
import type { Speech } from '@aiq/rehearsal/vendor';
import type { World } from '@aiq/rehearsal/world';

/** Each look at a task starts a process, on cores that other tests share. */
const LOOK_MS = 250;

export const resultOf = (status: string, summary: string, question = '') => ({
  status,
  summary,
  tests: 'none',
  next_step: 'Go on.',
  question,
});

/** The final answer as each vendor's model gives it. Claude Code takes a structured one through a tool. */
export const answerOn = (account: string, result: object): Speech =>
  account.startsWith('claude/')
    ? { tool: { name: 'StructuredOutput', input: result } }
    : { text: JSON.stringify(result) };

export const addTask = async (w: World, ...args: string[]): Promise<string> =>
  (await w.json<TaskView>('queue', 'add', ...args)).id;

export const showTask = (w: World, id: string): Promise<TaskDetail> => w.json('queue', 'show', id);

export async function untilTask(w: World, id: string, state: string, reason = /(?:)/): Promise<TaskDetail> {
  let task: TaskDetail | undefined;
  const look = async () => {
    task = await showTask(w, id);
    return task.state === state && reason.test(task.reason ?? '') ? task : undefined;
  };
  return w.until(`${state} task`, look, 60, LOOK_MS).catch(async (error: Error) => {
    throw new Error(`${error.message}: it is ${task?.state}: ${task?.reason}\n${await w.ok(['queue', 'logs', id])}`);
  });
}

export const outcomesOf = ({ history }: TaskDetail): string[] =>
  history.map(({ account, outcome }) => `${account} ${outcome}`);
