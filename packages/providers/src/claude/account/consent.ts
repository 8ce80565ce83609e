import type { Home } from '../../cli.ts';
import type { Project } from '../project.ts';
import { mirrorServers } from './servers.ts';
import { editState, readState, type State } from './state.ts';

/** Offers that open a dialog once per home. None is about paying or about changing account. */
const NUDGES = ['hasSeenAutoDefaultNudge', 'hasSeenAutoDefaultNotice', 'resumeReturnDismissed'];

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

/** Gives `home` the answers that the user gave in its siblings for this project, and returns its state. */
export async function carryConsent(home: Home, siblings: Home[], project: Project): Promise<State> {
  const sources = siblings.flatMap((sibling) => {
    try {
      return [readState(sibling)];
    } catch {
      // A broken sibling has nothing to give, and its own launch reports it.
      return [];
    }
  });
  await editState(home, (state) => {
    if (state.oauthAccount) state.hasCompletedOnboarding = true;
    for (const from of sources) carryAnswers(state, from, project);
  });
  // The answers about a project's MCP servers come with the servers.
  mirrorServers(home);
  return readState(home);
}
