/** The options of `aiq queue add`, as a form. */
import type { Overview } from '@aiq/api/documents/overview';
import { MOST_JOBS } from '@aiq/api/protocol';
import { perform } from '../api.ts';
import { Form } from '../parts/actions.tsx';
import { Card, Choice } from '../parts/basics.tsx';
import { AgentFields, agentOptions, FolderField } from '../parts/fields.tsx';
import { FromFile } from '../parts/from-file.tsx';
import { href } from '../route.ts';
import { shared } from '../shared.ts';

const KINDS = { Task: 'task', Batch: 'each', 'Batch from a plan': 'plan' } as const;
type Kind = (typeof KINDS)[keyof typeof KINDS];

/** It belongs to the draft, and so outlasts a change of view. */
const chosenKind = shared<Kind>('task');

async function add(field: (name: string) => string): Promise<void> {
  const text = (name: string) => field(name).trim() || null;
  const number = (name: string) => (field(name) ? Number(field(name)) : null);
  const tools = `${field('tool')},${field('more-tools')}`.split(/[\s,]+/).filter(Boolean);
  if (tools.length > 0 && !field('tool'))
    throw new Error('Further tools follow a first one. Choose that under Tool, or leave them out.');
  const kind = chosenKind.get();
  const { id } = await perform('queue.add', {
    goal: field('goal'),
    dir: field('dir').trim(),
    tools: tools.length > 0 ? tools : null,
    until: text('until'),
    priority: number('priority') ?? 0,
    maxMilestones: number('milestones'),
    ...agentOptions(field),
    each: kind === 'each' ? field('each') : null,
    plan: kind === 'plan' ? field('plan') : null,
    jobs: number('jobs'),
    keep: text('keep'),
    setup: text('setup'),
  });
  location.hash = href('queue', id);
}

const BatchFields = ({ kind }: { kind: Kind }) => (
  <>
    {kind === 'each' ? (
      <label key="each" class="whole">
        Command that prints one item on each line
        <input name="each" required placeholder="git ls-files 'src/import/*.js'" spellcheck={false} />
      </label>
    ) : (
      <label key="plan" class="whole">
        Plan in Markdown, with one item for each unticked box
        <textarea name="plan" required placeholder={'- [ ] Port the parser\n- [ ] Port the writer'} />
      </label>
    )}
    {kind === 'plan' && <FromFile into="plan" />}
    <label>
      Must pass on the branch
      <input name="keep" placeholder="Optional, such as npm test" spellcheck={false} />
    </label>
    <label>
      Run once in each worktree
      <input name="setup" placeholder="Optional, such as npm ci" spellcheck={false} />
    </label>
    <label>
      Items at once
      <input
        name="jobs"
        type="number"
        min={1}
        max={MOST_JOBS}
        placeholder={kind === 'plan' ? '1' : 'One for each account'}
      />
    </label>
  </>
);

export function AddTask({ overview }: { overview: Overview }) {
  const { tools, usualTools } = overview;
  const kind = chosenKind.use();
  const isBatch = kind !== 'task';
  return (
    <Card
      title={isBatch ? 'Add a batch' : 'Add a task'}
      aside={<Choice<Kind> label="Kind" options={KINDS} value={kind} onChange={chosenKind.set} />}
    >
      <div class="body">
        <Form class="fields" draft="new task" label="Add to the queue" submit={add}>
          <label class="whole">
            Goal
            <textarea
              name="goal"
              required
              placeholder={isBatch ? 'Such as: Port {item} to streams.' : 'What should be true when it is done?'}
            />
          </label>
          {!isBatch && <FromFile into="goal" />}
          <FolderField overview={overview} />
          <label class="half">
            {isBatch ? 'An item is done' : 'Done'} when this command passes
            <input
              name="until"
              placeholder={isBatch ? 'Optional. It gets the item as $AIQ_ITEM' : 'Optional, such as npm test'}
              spellcheck={false}
            />
          </label>
          {isBatch && <BatchFields kind={kind} />}
          <label class="half">
            Tool
            <select name="tool">
              <option value="">Best available of {usualTools.join(', ')}</option>
              {tools.map((tool) => (
                <option key={tool}>{tool}</option>
              ))}
            </select>
          </label>
          <label class="half">
            Then these, in this order
            <input name="more-tools" placeholder="Optional, such as codex, gemini" spellcheck={false} />
          </label>
          <label class="half">
            Priority
            <input name="priority" type="number" min={-1000} max={1000} placeholder="0; higher goes first" />
          </label>
          <label class="half">
            Most milestones{isBatch && ' for an item'}
            <input
              name="milestones"
              type="number"
              min={1}
              max={10_000}
              placeholder={isBatch ? '5' : 'As in the config'}
            />
          </label>
          <AgentFields />
        </Form>
      </div>
    </Card>
  );
}
