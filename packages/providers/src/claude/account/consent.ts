import type { Home } from '../../cli.ts';
import type { Project } from '../project.ts';
import { editState, readState, type State } from './state.ts';

/** Offers that open a dialog once per home. None is about paying or about changing account. */
const NUDGES = ['hasSeenAutoDefaultNudge', 'hasSeenAutoDefaultNotice', 'resumeReturnDismissed'];

const MCP_CHOICES = ['enabledMcpjsonServers', 'disabledMcpjsonServers', 'enabledMcpServers', 'disabledMcpServers'];

/** The folder whose trust covers `project` in this home. */
export const trustedFolder = (state: State, project: Project): string | undefined =>
  project.trustedBy.find((dir) => state.projects?.[dir]?.hasTrustDialogAccepted === true);

function entryFor(state: State, dir: string) {
  state.projects ??= {};
  state.projects[dir] ??= {};
  return state.projects[dir];
}

function carryAnswers(state: State, from: State, project: Project): void {
  const trusted = trustedFolder(from, project);
  if (trusted && !trustedFolder(state, project)) {
    // Trust that a sibling inherits from above is carried for this folder alone.
    entryFor(state, trusted === project.root ? trusted : project.cwd).hasTrustDialogAccepted = true;
  }
  const theirs = from.projects?.[project.root];
  const ours = state.projects?.[project.root];
  if (theirs?.hasClaudeMdExternalIncludesApproved || theirs?.hasClaudeMdExternalIncludesWarningShown) {
    if (!ours?.hasClaudeMdExternalIncludesApproved && !ours?.hasClaudeMdExternalIncludesWarningShown) {
      Object.assign(entryFor(state, project.root), {
        hasClaudeMdExternalIncludesApproved: theirs.hasClaudeMdExternalIncludesApproved === true,
        hasClaudeMdExternalIncludesWarningShown: true,
      });
    }
  }
  for (const key of NUDGES) if (from[key] === true) state[key] = true;
}

/** A server or a choice that the home already has stays as it is. */
function carryServers(state: State, from: State, root: string): void {
  const isFilled = (value: unknown) => Object.keys(value ?? {}).length > 0;
  if (isFilled(from.mcpServers)) state.mcpServers = { ...from.mcpServers, ...state.mcpServers };
  const theirs = from.projects?.[root] ?? {};
  if (isFilled(theirs.mcpServers)) {
    entryFor(state, root).mcpServers = { ...theirs.mcpServers, ...entryFor(state, root).mcpServers };
  }
  for (const key of MCP_CHOICES) {
    if (isFilled(theirs[key]) && !isFilled(entryFor(state, root)[key])) entryFor(state, root)[key] = theirs[key];
  }
}

/** Gives `home` the answers that the user gave in its siblings for this project, and returns its state. */
export function carryConsent(home: Home, siblings: Home[], project: Project): Promise<State> {
  const sources = siblings.flatMap((sibling) => {
    try {
      return [{ from: readState(sibling), ordinary: sibling.dir === home.shared }];
    } catch {
      // A broken sibling has nothing to give, and its own launch reports it.
      return [];
    }
  });
  return editState(home, (state) => {
    if (state.oauthAccount) state.hasCompletedOnboarding = true;
    for (const { from, ordinary } of sources) {
      carryAnswers(state, from, project);
      if (ordinary) carryServers(state, from, project.root);
    }
  });
}
