/** A vendor's CLI with its hooks and its model. It knows only what a real one would: prompts, mail and the gate. */

import { TRAITS } from '@aiq/core/fixtures/accounts';
import type { NoteStatus } from '@aiq/core/note';
import type { Heard, Sight } from '@aiq/core/session/protocol';
import type { AgentId, Dialog, WakeUp } from '@aiq/core/signal';
import { MINUTE, SECOND } from '@aiq/core/time';
import type { Detour } from './habits.ts';
import { isInRut, nextDetour } from './habits.ts';
import { checkWords, checkWrapUp } from './invariants.ts';
import type { Agent, Folder } from './job.ts';
import { type Job, wordsIn } from './job.ts';
import { after, broken, note, type Stage } from './stage.ts';
import { type Refusal, readingOf, type Subscription, serve, trulyLeft } from './vendor.ts';

export interface Casting {
  token: string;
  job: Job;
  account: Subscription;
  conversation: string | null;
  folder: Folder;
  /** Something was spooled, or the process died. */
  stir(): void;
  /** The daemon is up to see what is spent. */
  isWatched(): boolean;
  /** No other work uses the account. */
  isAlone(): boolean;
}

/** The vendor that winds a turn down does so here. */
const WIND_DOWN_LEFT_PCT = 5;

export function startAgent(
  stage: Stage,
  { token, job, account, conversation, folder, stir, isWatched, isAlone }: Casting,
  first: string | null,
): Agent {
  const { random, odds } = stage;
  const windsDown = TRAITS[account.provider]?.windsDown === true && random.chance(0.3);
  const taken = new Set<string>();
  const subagents = new Set<string>();
  let gated: (() => void)[] = [];
  /** Changes whenever a turn is over, which cancels what that turn had planned. */
  let turn = 0;
  let calls = 0;
  let unread: string[] = [];
  let order: 'wrap-up' | 'note-only' | 'checkpoint' | null = null;
  /** The agent has read a wrap-up in this turn, whether or not it obeys. */
  let told = false;
  /** The note is up to date. */
  let noted = false;
  let reportedEditAt = 0;
  let waitsForSubagents = false;
  let commandsUntil = 0;
  let newestCommandAt = 0;
  /** What the next request costs, as a part of the usual. */
  let cost = 1;
  const talk = conversation ?? `talk-${token}`;
  const knowsRules = job.taught !== null;
  /** The user's Stop hook is running, and whether it has already sent this turn back. */
  let stopping = false;
  let sentBack = false;
  /** The turn began with a replayed wrap-up, and no mail has taken it back. */
  let replayed = false;
  let afterReply = () => {};
  if (conversation === null && job.habits.rut?.curedBy === 'successor' && isInRut(job)) job.habits.rut.cured = true;

  const self: Agent = {
    token,
    account,
    alive: true,
    ready: false,
    working: false,
    status: null,
    dialog: null,
    note: null,
    spool: [],
    asking: null,
    awaitsUntil: 0,
    reply(text: string): void {
      note(stage, token, text.startsWith('[aiq away]') ? 'declined' : 'answered by say');
      if (wordsIn(text).length > 0) takeMail(text);
      Object.assign(self, { asking: null, dialog: null });
      afterReply();
    },
    isBusy: (): boolean => self.working || subagents.size > 0,
    commandsUntil: (): number => commandsUntil,
    sight: (): Sight => ({
      dialog: self.dialog,
      peek: !self.ready ? null : self.dialog ? 'waiting' : self.working || stopping ? 'busy' : 'idle',
      commands: commandsUntil > stage.now ? 1 : 0,
      newestCommandAt,
      attached: job.userPresent,
    }),
    /** The daemon has taken in the spool. */
    release(): void {
      if (folder.hold) return;
      for (const send of gated) after(stage, 5, send);
      gated = [];
    },
    die(status: number | null): void {
      self.alive = false;
      self.status = status;
      stir();
    },
    killCommands(): void {
      commandsUntil = 0;
    },
    prompt,
    interrupt,
    quit(): void {
      emit({ type: 'quit' });
      self.die(0);
    },
  };

  function emit(signal: Heard['signal'], hook?: string): void {
    self.spool.push({ at: stage.now, signal, ...(hook && { hook }) });
    stir();
  }

  const later = (delay: number, run: () => void) => after(stage, delay, () => self.alive && run());

  function whileAtWork(agent: AgentId, run: () => void): () => void {
    const planned = turn;
    return () => self.alive && (agent === null ? planned === turn : subagents.has(agent)) && run();
  }

  function prompt(text: string, by: 'user' | 'vendor'): void {
    emit({ type: 'prompt', text, by });
    const asked = text.startsWith('[aiq wrap-up]');
    order = asked ? 'note-only' : order === 'wrap-up' && by === 'vendor' ? order : null;
    if (by === 'user') noted = false;
    if (by === 'user' && !asked) job.owed = 'yes';
    // Where the vendor starts a turn that nobody needs, its being cut short is as good as its ending.
    else if (by === 'vendor' && job.owed === 'no') job.owed = 'either';
    waitsForSubagents = sentBack = job.interrupted = false;
    self.awaitsUntil = 0;
    if (by === 'user' && !text.startsWith('[aiq ')) job.wasted = 0;
    for (const [mail, body] of Object.entries(folder.mail)) {
      if (!mail.endsWith('.prompt') || taken.has(`${mail}.null`)) continue;
      taken.add(`${mail}.null`);
      takeMail(body);
      emit({ type: 'delivered', mail });
    }
    read(text);
    if (self.working) return;
    self.working = true;
    request(null);
  }

  function read(text: string): void {
    checkWords(job, text);
    unread.push(...wordsIn(text));
  }

  function request(agent: AgentId): void {
    const mail = Object.keys(folder.mail)
      .sort()
      .find((name) => name.endsWith('.sub') === (agent !== null) && !taken.has(`${name}.${agent}`));
    const text = folder.mail[mail ?? ''] ?? '';
    if (mail) taken.add(`${mail}.${agent}`);
    const send = whileAtWork(agent, () => ask(agent, text));
    // The daemon may change its mind between a hook's claim and its report.
    const report = () => {
      emit({ type: 'request', agent });
      if (mail) emit({ type: 'delivered', mail });
      if (folder.guard || folder.hold) gated.push(send);
      else send();
    };
    if (mail) after(stage, random.int(1, 400), whileAtWork(agent, report));
    else report();
  }

  function takeMail(text: string): void {
    if (text.startsWith('[aiq message]')) {
      read(text);
      noted = false;
      job.owed = 'yes';
    } else if (text.startsWith('[aiq job]')) job.taught?.add(talk);
    else if (text.startsWith('[aiq stuck]')) {
      note(stage, token, 'told that it is stuck');
      if (job.habits.rut?.curedBy === 'warning') job.habits.rut.cured = true;
    } else if (text.startsWith('[aiq checkpoint]')) {
      note(stage, token, 'checkpoint');
      order ??= 'checkpoint';
    } else if (text.startsWith('[aiq continue]')) {
      note(stage, token, 'held until the reset');
      order = null;
      replayed = false;
    } else if (text) {
      note(stage, token, 'wrap-up');
      if (text.includes('out of quota')) checkWrapUp(job, account);
      if (job.obedient) order = 'wrap-up';
      if (job.owed === 'no') job.owed = 'either';
      told = true;
      noted = false;
    }
  }

  function ask(agent: AgentId, mail: string): void {
    if (agent === null) takeMail(mail);
    const points = job.burn * (agent === null ? cost : 1) * random.real(0.6, 1.4);
    const refusal = serve(stage, account, job.tier, points);
    job.shared ||= !isAlone() || trulyLeft(account, job.tier) <= 0;
    const spent = refusal ? 0 : points * (account.meters[0]?.share ?? 1);
    job.sinceChange += spent;
    if (isInRut(job) && isWatched() && trulyLeft(account, job.tier) > 0) job.wasted += spent;
    stage.log?.(
      token,
      `${agent ?? 'main'} request: ${refusal?.cause ?? `${trulyLeft(account, job.tier).toFixed(1)}% left`}`,
    );
    if (refusal && agent === null && mail.startsWith('[aiq wrap-up]')) job.replays.add(talk);
    const words = agent === null && !refusal ? unread.splice(0) : [];
    const respond = () => {
      if (refusal) return agent === null ? fail(refusal) : endSubagent(agent);
      const windows = readingOf(account, stage.now);
      const report = () => emit({ type: 'reading', windows, canBill: account.bills });
      if (!random.chance(odds.lostReading)) later(random.chance(0.8) ? 0 : random.int(1, 8 * SECOND), report);
      job.answeredAt = stage.now;
      job.tries = [];
      if (agent !== null) return mail || random.chance(0.25) ? endSubagent(agent) : useTool(agent, true);
      for (const word of words) Object.assign(job.words.get(word) ?? {}, { answered: !folder.hold });
      emit({ type: 'answered' });
      if (random.chance(0.1)) emit({ type: 'context', tokens: random.int(1000, 300_000) });
      act();
    };
    after(stage, random.int(200, refusal ? 500 : 4 * SECOND), whileAtWork(agent, respond));
  }

  function writeNote(status: NoteStatus): void {
    // Forty polls stay cheap, whatever notes come between them.
    if (job.habits.lull && cost < 1) cost = 0;
    // Each launch has a note of its own, which changes as the agent learns more.
    useTool(null, true, `note ${token} ${job.calls}`);
    self.note = { status, writtenAt: stage.now };
    noted = true;
    if (status !== 'continue') job.owed = unread.length > 0 || order !== 'note-only' ? 'either' : 'no';
    else if (order === 'note-only') job.owed = 'either';
    stage.log?.(token, `writes a note: ${status}`);
  }

  /** The model's next move. */
  function act(): void {
    if (job.taught?.has(talk) === false) broken('untaught agent', `${token} does not know the rules`);
    const finished = job.units <= 0;
    const saysContinue = self.note?.status === 'continue' && self.note.writtenAt >= reportedEditAt;
    const stops = order === 'wrap-up' || order === 'note-only';
    if (unread.length > 0) useTool(null, false);
    else if (order && !noted) writeNote(finished ? 'complete' : random.chance(0.03) ? 'blocked' : 'continue');
    else if (noted && self.note?.status !== 'continue') endTurn('no');
    else if (stops) endTurn('yes');
    else if (finished && knowsRules && random.chance(0.7)) writeNote('complete');
    else if (finished || (!knowsRules && random.chance(0.01)))
      endTurn(told || saysContinue || knowsRules ? 'either' : 'no');
    else if (windsDown && trulyLeft(account, job.tier) <= WIND_DOWN_LEFT_PCT && random.chance(0.5)) {
      note(stage, token, 'wind-down');
      endTurn('either');
    } else if (subagents.size > 0 && random.chance(0.3)) {
      endTurn('either');
      waitsForSubagents = true;
    } else work(knowsRules ? nextDetour(stage, job) : null);
  }

  function work(detour: Detour | null): void {
    noted = false;
    cost = typeof detour === 'object' && detour ? detour.cost : 1;
    if (typeof detour === 'string') note(stage, token, detour);
    if (detour === null) {
      job.units--;
      if (job.delegates && subagents.size < 3 && random.chance(0.2)) startSubagent();
      useTool(null, random.chance(0.7));
    } else if (typeof detour === 'object') useTool(null, false, detour.key);
    else if (detour === 'lie') writeNote('complete');
    else if (detour === 'ask') askUser(random.pick(['permission', 'question']));
    else if (detour === 'pause') endTurn('either');
    else awaitOwnWork(detour);
  }

  function awaitOwnWork(kind: 'background' | 'wake-up'): void {
    const at = stage.now + random.int(10 * SECOND, kind === 'background' ? 10 * MINUTE : 40 * MINUTE);
    if (kind === 'background') [commandsUntil, newestCommandAt] = [at, stage.now];
    endTurn('either', { wakeUps: kind === 'wake-up' ? [{ prompt: 'Look at the build.', at }] : [] });
    self.awaitsUntil = at;
    later(at - stage.now, () => self.awaitsUntil === at && prompt('Look at the build.', 'vendor'));
  }

  /** Only aiq, or a user who is there, ends the wait. */
  function askUser(kind: 'permission' | 'question'): void {
    const hook = `hook-${++calls}`;
    const dialog = { kind, about: kind };
    Object.assign(self, { asking: { hook, unattendedAt: stage.now }, dialog });
    afterReply = whileAtWork(null, () => request(null));
    emit({ type: 'ask', ...dialog, agent: null, detail: 'Which?', hidden: false, via: 'PermissionRequest' }, hook);
    later(random.int(SECOND, 5 * MINUTE), () => {
      if (self.asking?.hook !== hook || !job.userPresent) return;
      Object.assign(self, { asking: null, dialog: null });
      afterReply();
    });
  }

  function useTool(agent: AgentId, edits: boolean, key = `call ${++job.calls}`): void {
    if (edits && !key.startsWith('note'))
      Object.assign(job, { changes: job.changes + 1, changedAt: stage.now, wasted: 0, sinceChange: 0 });
    const id = `call-${++calls}`;
    const takes = random.chance(0.01) ? random.int(10 * SECOND, 2 * MINUTE) : random.int(10, 3 * SECOND);
    const run = () => {
      if (takes > 3 * SECOND) commandsUntil = Math.max(commandsUntil, stage.now + takes);
      const done = () => {
        if (!random.chance(odds.lostSignal)) emit({ type: 'tool-end', id, agent });
        emit({ type: 'called', key, words: key });
        request(agent);
      };
      after(stage, takes, whileAtWork(agent, done));
    };
    if (!random.chance(odds.lostSignal)) {
      emit({ type: 'tool-start', id, agent, edits });
      if (edits) reportedEditAt = stage.now;
    }
    if (agent !== null || !random.chance(odds.dialog)) run();
    else showDialog({ kind: 'permission', about: 'permission' }, whileAtWork(null, run));
  }

  function showDialog(dialog: Dialog, then: () => void): void {
    note(stage, token, 'dialog');
    self.dialog = dialog;
    later(random.int(SECOND, MINUTE), () => {
      if (self.dialog === dialog) self.dialog = null;
      then();
    });
  }

  function startSubagent(): void {
    const agent = `sub-${++calls}`;
    note(stage, token, 'subagent');
    subagents.add(agent);
    emit({ type: 'subagent-start', agent });
    request(agent);
  }

  function endSubagent(agent: string): void {
    subagents.delete(agent);
    emit({ type: 'subagent-end', agent });
    if (waitsForSubagents && subagents.size === 0) prompt('The subagents have returned.', 'vendor');
  }

  function leaveTurn(): void {
    turn++;
    self.working = false;
    self.dialog = self.asking = null;
    told &&= subagents.size > 0;
  }

  function endTurn(owed: Job['owed'], awaits?: { wakeUps: WakeUp[] }): void {
    // Subagents that outlive the turn are work that a crash or a limit can still cut short.
    // Nor can aiq believe a note that an edit has followed, or tell an end at once from one on a replayed wrap-up.
    const isUnclear =
      subagents.size > 0 ||
      job.changedAt > (self.note?.writtenAt ?? Infinity) ||
      (conversation && calls === 0) ||
      replayed;
    replayed = false;
    job.owed = owed === 'no' && isUnclear ? 'either' : owed;
    job.replays.delete(talk);
    stage.log?.(token, `ends its turn, owed: ${job.owed}`);
    leaveTurn();
    emit({ type: 'turn-end', subagents: [...subagents], ...awaits });
    if (!job.habits.stopHook || sentBack || told || order || subagents.size > 0 || !knowsRules || awaits) return;
    // The request that follows passes no gate, and costs next to nothing here.
    sentBack = stopping = true;
    later(random.int(10, 20 * SECOND), () => {
      stopping = false;
      if (self.working || folder.hold) return;
      note(stage, token, 'sent back by a Stop hook');
      self.working = true;
      job.owed = 'either';
      emit({ type: 'tool-start', id: 'hooked', agent: null, edits: false });
      emit({ type: 'tool-end', id: 'hooked', agent: null });
      request(null);
    });
  }

  function fail(refusal: Refusal): void {
    note(stage, token, `refused: ${refusal.cause}`);
    leaveTurn();
    unread = [];
    // An error may take a wrap-up with it.
    if (refusal.cause !== 'limit') job.wrapUps.clear();
    // A hook may know less than the transcript, and both may report.
    if (refusal.cause === 'limit' && random.chance(0.3))
      emit({ type: 'turn-failed', cause: 'throttle', detail: '429' });
    emit(refusal);
    if (random.chance(0.3)) emit(refusal);
    if (refusal.cause !== 'limit' || refusal.resetsAt === undefined || !random.chance(0.3)) return;
    later(
      refusal.resetsAt - stage.now,
      whileAtWork(null, () => self.working || prompt('The limit has reset.', 'vendor')),
    );
  }

  function interrupt(beingJudged: boolean): void {
    const silent = random.chance(0.5);
    job.interrupted = true;
    // To aiq, a prompt soon after a silent stop belongs to the turn that read the wrap-up.
    const stillTold = told && silent;
    leaveTurn();
    told ||= stillTold;
    for (const agent of [...subagents]) endSubagent(agent);
    unread = [];
    commandsUntil = 0;
    // A silent stop looks like work while its request is unheard, and like a failed start before any answer.
    job.owed = silent && (self.spool.length > 0 || job.tries.length > 0 || beingJudged) ? 'either' : 'no';
    if (!silent) emit({ type: 'interrupted' });
  }

  function comeUp(): void {
    self.ready = true;
    emit({ type: 'conversation', id: talk, transcript: token });
    if (first === null) return;
    prompt(first, 'user');
    replayed = job.replays.delete(talk);
    if (!replayed || !job.obedient) return;
    note(stage, token, 'replayed wrap-up');
    [order, told] = ['wrap-up', true];
  }

  later(random.int(300, 2 * SECOND), () => {
    const fault = random.chance(odds.badStart) ? random.pick(['exits', 'hangs', 'dialog', 'limit']) : null;
    if (fault) note(stage, token, `bad start: ${fault}`);
    if (fault === 'exits') self.die(1);
    else if (fault === 'dialog') showDialog({ kind: 'start-up', about: 'trust' }, comeUp);
    else if (fault === 'limit') showDialog({ kind: 'limit', about: 'a choice at its limit' }, comeUp);
    else if (fault === null || first === null) comeUp();
  });
  return self;
}
