/** One way to start a session, a milestone or a worker, and to wait until it has finished or been kept from working. */
import { LAST_WORDS, TASK } from '@aiq/rehearsal/agent';
import { VENDORS } from '@aiq/rehearsal/vendors';
import { addTask, showTask } from './queue.ts';

const LOOK_MS = 300;
const WORKER_ARGS = { claude: ['-p'], codex: ['exec'] };

/** Each gives what aiq told the user. `flags` are aiq's own. */
export const WORK = {
  async session(w, provider, flags = []) {
    const args = ['long', provider, '--providers', provider, '--yolo', '--detach', '--task', TASK, ...flags];
    const { code, stderr } = await w.aiq(args);
    if (code !== 0) return stderr;
    const rests = async () => {
      const { state, reason } = await w.session();
      return w.finished ? LAST_WORDS : ['waiting', 'needs-you'].includes(state) && reason;
    };
    return w.until('session at rest', rests, 90, LOOK_MS);
  },

  /** The user approves a run that aiq promises to stop short of paid usage, once, and no other. */
  async milestone(w, provider, flags = []) {
    const id = await addTask(w, TASK, '--tool', provider, '--yolo', '--max-milestones', '1', ...flags);
    const rests = async () => {
      const { state, reason, approval, milestones } = await showTask(w, id);
      if (approval?.cost === 'can-bill' && milestones === 0) return void (await w.ok(['queue', 'approve', id]));
      return (state.startsWith('needs-') || /waits for quota/.test(reason ?? '')) && reason;
    };
    return w.until('task at rest', rests, 90, LOOK_MS);
  },

  async worker(w, provider, flags = []) {
    const native = [...WORKER_ARGS[provider], VENDORS[provider].bypassFlag, TASK];
    const { stdout, stderr } = await w.aiq(['run', provider, ...flags, '--', ...native]);
    return stdout + stderr;
  },
};
