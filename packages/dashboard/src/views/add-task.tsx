import type { Overview } from '@aiq/api/documents/overview';
import { perform } from '../api.ts';
import { shortPath } from '../format.ts';
import { Form } from '../parts/actions.tsx';
import { Card } from '../parts/basics.tsx';
import { href } from '../route.ts';

async function add(field: (name: string) => string): Promise<void> {
  const { id } = await perform('queue.add', {
    goal: field('goal'),
    dir: field('dir').trim(),
    tools: field('tool') ? [field('tool')] : null,
    until: field('until').trim() || null,
    priority: Number(field('priority')),
    maxMilestones: field('milestones') ? Number(field('milestones')) : null,
    sandbox: field('sandbox') !== '',
    yolo: field('yolo') !== '',
  });
  location.hash = href('queue', id);
}

export function AddTask({ overview: { tools, tasks, sessions, home } }: { overview: Overview }) {
  const folders = new Set([...tasks, ...sessions].map(({ workspace }) => shortPath(workspace, home)));
  return (
    <Card title="Add a task">
      <div class="body">
        <Form class="fields" draft="new task" label="Add to the queue" submit={add}>
          <label class="whole">
            Goal
            <textarea name="goal" required placeholder="What should be true when it is done?" />
          </label>
          <label class="half">
            Folder
            <input name="dir" required list="folders" placeholder="~/src/project" spellcheck={false} />
          </label>
          <label class="half">
            Done when this command passes
            <input name="until" placeholder="Optional, such as npm test" spellcheck={false} />
          </label>
          <label>
            Tool
            <select name="tool">
              <option value="">Best available</option>
              {tools.map((tool) => (
                <option key={tool}>{tool}</option>
              ))}
            </select>
          </label>
          <label>
            Priority
            <input name="priority" type="number" placeholder="0; higher goes first" />
          </label>
          <label>
            Most milestones
            <input name="milestones" type="number" min={1} placeholder="As in the config" />
          </label>
          <label class="whole tickbox">
            <input name="sandbox" type="checkbox" /> Run any command, confined to the folder by the sandbox
          </label>
          <label class="whole tickbox">
            <input name="yolo" type="checkbox" /> Skip permission checks and the sandbox
          </label>
        </Form>
        <datalist id="folders">
          {[...folders].map((folder) => (
            <option key={folder} value={folder} />
          ))}
        </datalist>
      </div>
    </Card>
  );
}
