/** The fields that the forms for a session, a task and a batch have in common. */
import type { Overview } from '@aiq/api/documents/overview';
import type { Effort, Tier } from '@aiq/core/intent';
import { shortPath } from '../format.ts';

const TIERS = ['0, strongest', '1', '2', '3, cheapest'];
const EFFORTS = ['1, low', '2', '3', '4', '5, most'];

/** `options` are pairs of a value and its words. The first, which is `none`, has the empty value. */
export const Select = (props: { label: string; name: string; none: string; options: [string | number, string][] }) => (
  <label>
    {props.label}
    <select name={props.name}>
      <option value="">{props.none}</option>
      {props.options.map(([value, words]) => (
        <option key={value} value={value}>
          {words}
        </option>
      ))}
    </select>
  </label>
);

export const Tickbox = ({ name, children }: { name: string; children: string }) => (
  <label class="whole tickbox">
    <input name={name} type="checkbox" /> {children}
  </label>
);

/** It offers the folders of the latest sessions and tasks. */
export function FolderField({ overview: { sessions, tasks, home } }: { overview: Overview }) {
  const folders = [
    ...sessions.map(({ checkout, workspace }) => checkout ?? workspace),
    ...tasks.map(({ workspace }) => workspace),
  ];
  return (
    <label class="half">
      Folder
      <input name="dir" required list="folders" placeholder="~/src/project" spellcheck={false} aria-label="Folder" />
      <datalist id="folders">
        {[...new Set(folders)].map((folder) => (
          <option key={folder} value={shortPath(folder, home)} />
        ))}
      </datalist>
    </label>
  );
}

/** `usual` says which permissions apply if none is chosen. */
export const AgentFields = ({ usual = "The agent's own settings" }: { usual?: string }) => (
  <>
    <Select
      label="Permissions"
      name="permission"
      none={usual}
      options={[
        ['sandbox', 'Any command, in the sandbox'],
        ['yolo', 'No checks and no sandbox'],
      ]}
    />
    <Select label="Model tier" name="tier" none="The default" options={TIERS.map((words, tier) => [tier, words])} />
    <Select
      label="Effort"
      name="effort"
      none="The default"
      options={EFFORTS.map((words, index) => [index + 1, words])}
    />
    <Tickbox name="review">Have a second agent review the work before it counts as done</Tickbox>
  </>
);

/** What `AgentFields` hold, as an operation takes it. */
export const agentOptions = (field: (name: string) => string) => ({
  sandbox: field('permission') === 'sandbox',
  yolo: field('permission') === 'yolo',
  tier: field('tier') ? (Number(field('tier')) as Tier) : null,
  effort: field('effort') ? (Number(field('effort')) as Effort) : null,
  review: field('review') !== '',
});
