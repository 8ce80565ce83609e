/**
 * Notices a job that spends quota and gets nowhere. Progress is a change to the tree. Spending is in points, each a
 * percent of a five-hour window, so slow polling and cheap reading take long to add up.
 */
import type { Policy } from '../policy.ts';

/** One tool call with its result. Calls that did the same and got the same have one key. */
export interface Call {
  key: string;
  /** For people. */
  words: string;
}

export interface Progress {
  /** The latest trees. Going back to one of them is no progress. */
  trees: readonly string[];
  /** The latest different calls, each with the points that it has cost and no loop has claimed yet. */
  calls: readonly (Call & { points: number; repeats: number })[];
  /** Repeated calls in a row. */
  streak: number;
  /** Points since the last progress: all of them, those spent in loops, and those since the last call. */
  points: number;
  loopPoints: number;
  callPoints: number;
  /** The last rise, by which the next may overshoot. */
  lastRise: number;
  /** The two totals at the last look at the tree. */
  surveyed: { points: number; loopPoints: number };
  surveying: boolean;
  /** How many of the remedies have been tried. */
  remedies: number;
}

export type Remedy = 'tell' | 'replace' | 'give-up';

/** The most that a loop may cost, and the most that any work without progress may. */
const BUDGET = { loop: 25, unchanged: 100 };
/** Each remedy with the part of the budget at which it is due. The rest covers requests that no reading shows yet. */
const REMEDIES: [Remedy, number][] = [
  ['tell', 0.54],
  ['replace', 0.68],
  ['give-up', 0.8],
];
/** A loop is this many repeats in a row, among this many different calls. */
const LOOP = { streak: 3, calls: 8 };
const KEPT_TREES = 8;
/** Points between two looks at the tree, in a loop and otherwise. */
const SURVEY_POINTS = { loop: 1, unchanged: 3 };

export const newProgress = (trees: readonly string[] = []): Progress => ({
  trees,
  calls: [],
  streak: 0,
  points: 0,
  loopPoints: 0,
  callPoints: 0,
  lastRise: 0,
  surveyed: { points: 0, loopPoints: 0 },
  surveying: false,
  remedies: 0,
});

/** So that an agent which only talks repeats something too. */
export const TURN_END: Call = { key: 'turn-end', words: 'ending its turn' };

export const isLooping = ({ streak }: Progress): boolean => streak >= LOOP.streak;

export function addPoints(progress: Progress, points: number): void {
  if (points <= 0) return;
  progress.points += points;
  progress.lastRise = points;
  progress[isLooping(progress) ? 'loopPoints' : 'callPoints'] += points;
}

export function addCall(progress: Progress, call: Call): void {
  const { calls, callPoints } = progress;
  const earlier = calls.find(({ key }) => key === call.key);
  const latest = { ...call, points: callPoints + (earlier?.points ?? 0), repeats: earlier ? earlier.repeats + 1 : 0 };
  progress.calls = [...calls.filter((other) => other !== earlier), latest].slice(-LOOP.calls);
  progress.callPoints = 0;
  progress.streak = earlier ? progress.streak + 1 : 0;
  if (!isLooping(progress)) return;
  for (const { points, repeats } of progress.calls) if (repeats > 0) progress.loopPoints += points;
  progress.calls = progress.calls.map((each) => (each.repeats > 0 ? { ...each, points: 0 } : each));
}

/** A turn that the vendor may have wound down, and the note that it ends in, are repeats only if the work before them was. */
export function addDoubtfulTurnEnd(progress: Progress, endsInNote: boolean): void {
  const calls = endsInNote ? progress.calls.slice(0, -1) : progress.calls;
  if (calls.findLast(({ key }) => key !== TURN_END.key)?.repeats) addCall(progress, TURN_END);
  else Object.assign(progress, { calls, callPoints: 0 });
}

function dueRemedy(progress: Progress, { stuckFactor }: Policy): Remedy | null {
  const { points, loopPoints, lastRise, remedies } = progress;
  const [remedy, part] = REMEDIES[Math.min(remedies, REMEDIES.length - 1)] ?? ['give-up', 1];
  const ahead = remedy === 'tell' ? 0 : lastRise;
  const isOver = (spent: number, budget: number) => spent > 0 && spent + ahead >= part * budget * stuckFactor;
  return (isLooping(progress) && isOver(loopPoints, BUDGET.loop)) || isOver(points, BUDGET.unchanged) ? remedy : null;
}

/** Whether a look at the tree now may stop the agent. */
export const mayStop = (progress: Progress, policy: Policy): boolean =>
  progress.remedies > 0 && dueRemedy(progress, policy) !== null;

/** Whether the agent's requests should wait for the look that is under way. */
export const awaitsSurvey = (progress: Progress, policy: Policy): boolean =>
  progress.surveying && mayStop(progress, policy);

/** Returns whether the tree should be looked at now, and if so takes that as under way. */
export function beginSurvey(progress: Progress, policy: Policy): boolean {
  const { surveyed, points, loopPoints, trees } = progress;
  if (progress.surveying || policy.stuckFactor === 0) return false;
  const due =
    loopPoints - surveyed.loopPoints >= SURVEY_POINTS.loop ||
    points - surveyed.points >= SURVEY_POINTS.unchanged ||
    (points > surveyed.points && (trees.length === 0 || dueRemedy(progress, policy) !== null));
  if (due) progress.surveying = true;
  return due;
}

/** A tree that the agent did not make, such as the one at the start or the one that the check leaves. */
export function knowTree(progress: Progress, tree: string | null): void {
  if (tree !== null) progress.trees = [...progress.trees.filter((other) => other !== tree), tree].slice(-KEPT_TREES);
}

/** Takes in a look at the tree, and gives the remedy that is due. A look that failed is no evidence against the agent. */
export function endSurvey(progress: Progress, tree: string | null, policy: Policy): Remedy | null {
  // A repeated call may write its log anew each time, so in a loop a file that keeps its size has not changed.
  const mark = (of: string) => (isLooping(progress) ? of.split(':')[0] : of);
  const advanced = tree === null || !progress.trees.some((known) => mark(known) === mark(tree));
  const baseline = tree !== null && progress.trees.length === 0;
  knowTree(progress, tree);
  if (advanced && !baseline) {
    // The change may have come before a loop that has just begun.
    const loopPoints = tree === null ? 0 : progress.loopPoints - progress.surveyed.loopPoints;
    const calls = progress.calls.map((call) => ({ ...call, points: 0 }));
    Object.assign(progress, { points: loopPoints, loopPoints, calls, remedies: 0 });
  }
  Object.assign(progress, { surveying: false, surveyed: { points: progress.points, loopPoints: progress.loopPoints } });
  const remedy = advanced || policy.stuckFactor === 0 ? null : dueRemedy(progress, policy);
  if (!remedy) return null;
  // The next call shows whether the loop goes on. An agent that is told has one more under way already.
  progress.streak = Math.min(progress.streak, LOOP.streak - (remedy === 'tell' ? 2 : 1));
  progress.remedies++;
  return remedy;
}

export interface Stuck {
  points: number;
  /** The calls that it repeats, the most frequent first. None if it only changes nothing. */
  repeated: string[];
}

export function stuckOf({ points, loopPoints, calls }: Progress): Stuck {
  const looped = loopPoints * BUDGET.unchanged > points * BUDGET.loop;
  const repeated = calls.filter(({ repeats }) => looped && repeats > 0).toSorted((a, b) => b.repeats - a.repeats);
  return { points: Math.round(points), repeated: repeated.slice(0, 3).map(({ words }) => words) };
}

/** A sentence with no words of the agent's, and the quotation that goes with it. */
export const stuckWords = ({ points, repeated }: Stuck): { reason: string; detail: string | null } => ({
  reason: `The agent is stuck: it ${repeated.length > 0 ? 'keeps repeating itself, and ' : ''}has spent ${points}% of a 5-hour window without changing a file.`,
  detail: repeated.length > 0 ? `It repeated: ${repeated.join('; ')}` : null,
});

export const REMEDY_WORDS: Record<Remedy, string> = {
  tell: 'Told the agent that it seems stuck.',
  replace: 'Replaced the stuck agent with a fresh one.',
  'give-up': 'Stopped the stuck agent.',
};
