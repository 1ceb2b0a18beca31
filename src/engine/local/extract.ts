import { SEEDED } from '../../english/attribute-in.js';
import { ROLE_PLAY, THE_USER } from '../../english/grammar.js';
import { beginsGame } from '../../english/prose.js';
import type { Registry } from '../../memory/records/predicate.js';
import type { Draft } from '../../memory/records/statement.js';
import { DAY_MS, toMs } from '../../memory/time.js';
import { shareEventLoop } from '../../storage/share-event-loop.js';
import type { ExtractedMemory, Turn } from '../operations.js';
import { draftOf, nameOf, type Occasion } from './draft-of.js';
import { isHeadedOtherwise } from './is-headed-otherwise.js';
import { asStatement, questionOf } from './join-reply.js';
import type { LocalOperation, LocalTools } from './local-operation.js';
import { plainSelector } from './selector/plain-selector.js';
import type { Labels, Selection, Selector, SelectorInput } from './selector/selection.js';
import { trainedSelector } from './selector/trained-selector.js';
import { MAX_SENTENCES, type Skipped, type Utterance, windowsOf } from './selector/windows.js';
import thresholds from './thresholds.json' with { type: 'json' };
import { toClaim, type Voice } from './wording.js';

/** A turn as the pipeline hands it over. */
export interface ReadTurn extends Turn {
  /** It is a coding agent's report, whose findings may become lessons. */
  reportsWork?: boolean;
}

type Source = NonNullable<ExtractedMemory['sources']>[number];

/** Longer claims are run-on speech. */
const MAX_CLAIM = 600;

/** In characters. A longer reply to an assistant's question says what it decides in its own words. */
const SHORT_ANSWER = 100;

/** A game is begun or ended within this many characters of a turn. */
const OPENING = 500;

const NOTICES: Record<Skipped, string> = {
  foreign:
    'The local engine reads only English, so text in other languages made no memories. It stays searchable; a language model can read it.',
  long: `The local engine read only the first ${MAX_SENTENCES} sentences of a long message. All of it stays searchable.`,
};

/** A passage, and where it stands in its conversation. */
interface Reading extends SelectorInput {
  turn: Turn;
  index: number;
  /** The index of the turn before. */
  previous: number;
  listener?: string;
}

/** Finds what each person says that lasts, and writes it as claims that are clear by themselves. */
export async function read(
  { turns, registry = SEEDED }: { turns: ReadTurn[]; registry?: Registry },
  tools: LocalTools,
): Promise<{ memories: ExtractedMemory[]; notices: string[]; unread: Set<number> }> {
  const notices = new Set<string>();
  const unread = new Set<number>();
  const readings = [
    ...readingsOf(turns, (index, reason) => {
      notices.add(NOTICES[reason]);
      unread.add(index);
    }),
  ];
  const memories: ExtractedMemory[] = [];
  const accepted: ExtractedMemory[] = [];
  if (readings.length > 0) {
    const { selector, isTrained, notice } = await openSelector(tools);
    if (notice) notices.add(notice);
    if (!isTrained) for (const index of turns.keys()) unread.add(index);
    for (const [index, selections] of (await selector.select(readings)).entries()) {
      await shareEventLoop();
      const reading = readings[index] as Reading;
      const occasion = { speaker: reading.turn.speaker, at: reading.turn.at, registry, isTrained };
      const found = selections
        .filter((selection) => isKept(selection, reading))
        .flatMap((selection) => memoriesOf(selection, reading, occasion));
      memories.push(...found);
      if (reading.utterance.setting === 'proposal') accepted.push(...found);
    }
  }
  return { memories: withoutEchoes(memories, accepted), notices: [...notices], unread };
}

export const extract: LocalOperation<'extract'> = async (input, tools) => {
  const { memories, notices } = await read(input, tools);
  return notices.length > 0 ? { memories, notices } : { memories };
};

/** The structure of statements that are kept whatever they say: a model's claims, or what a person asked to be remembered. */
export async function describe(
  { statements, registry = SEEDED }: { statements: Turn[]; registry?: Registry },
  tools: LocalTools,
): Promise<(Draft | undefined)[]> {
  const passages = statements.flatMap((turn) => {
    const utterance = { setting: 'assistant' as const, before: '', text: turn.text };
    return windowsOf(utterance)
      .windows.slice(0, 1)
      .map((window) => ({ turn, utterance, window }));
  });
  if (passages.length === 0) return statements.map(() => undefined);
  const { selector, isTrained } = await openSelector(tools);
  const labelled = await selector.label(passages);
  return statements.map((turn) => {
    const labels = labelled[passages.findIndex((passage) => passage.turn === turn)];
    return (
      labels && draftOf(toClaim(turn.text, voiceOf(turn, labels)), labels, { ...turn, registry, isTrained })
    );
  });
}

async function openSelector({
  encoders,
  ...options
}: LocalTools): Promise<{ selector: Selector; isTrained: boolean; notice?: string }> {
  const { model, notice } = await encoders.selector(options);
  return {
    selector: model ? trainedSelector(model, options) : plainSelector,
    isTrained: model !== undefined,
    notice,
  };
}

function* readingsOf(
  turns: ReadTurn[],
  onSkipped: (index: number, reason: Skipped) => void,
): Generator<Reading> {
  const people = [...new Set(turns.filter(isHuman).map(({ speaker }) => speaker))];
  const amongPeople = people.length > 1 && turns.every(isHuman);
  let isPretending = false;
  let previous = -1;
  for (const [index, turn] of turns.entries()) {
    const { text, speaker } = turn;
    const opening = text.slice(0, OPENING).toLowerCase();
    // The selector sees two turns, and a game lasts longer.
    if (isHuman(turn) && ROLE_PLAY.end.test(opening)) isPretending = false;
    if (!turn.contextOnly && !isPretending && (isHuman(turn) || turn.reportsWork)) {
      const setting = !isHuman(turn) ? 'agent' : amongPeople ? 'friend' : 'assistant';
      const utterance: Utterance = { setting, text, before: leadsUpTo(turns[previous], turn) ?? '' };
      const others = people.filter((name) => name !== speaker);
      const listener = {
        agent: undefined,
        assistant: 'the assistant',
        friend: others.length === 1 ? others[0] : undefined,
      }[setting];
      const { windows, skipped } = windowsOf(utterance);
      for (const reason of isHuman(turn) ? skipped : []) onSkipped(index, reason);
      const place = { turn, index, previous, listener: listener && nameOf(listener) };
      for (const window of windows) yield { ...place, utterance, window };
      if (windows.length > 0 && setting === 'assistant' && mayAccept(turn, turns[previous])) {
        const proposal = { setting: 'proposal' as const, text: utterance.before, before: text };
        for (const window of windowsOf(proposal).windows) yield { ...place, utterance: proposal, window };
      }
    }
    if (isHuman(turn) && !amongPeople && beginsGame(text.slice(0, OPENING))) isPretending = true;
    if (turn.origin !== 'tool' && turn.origin !== 'instruction') previous = index;
  }
}

/**
 * Whether a reply may accept something that the turn before it proposed. Thanks for a piece of advice decide nothing.
 * So unless the assistant is a coding agent, it must have asked a question, and the reply must be a short answer.
 */
function mayAccept(reply: Turn, before: ReadTurn | undefined): boolean {
  if (!before || isHuman(before)) return false;
  return before.reportsWork === true || (before.text.includes('?') && reply.text.length <= SHORT_ANSWER);
}

function isHuman({ origin = 'human' }: Turn): boolean {
  return origin === 'human' || origin === 'import';
}

/** The text of the turn before, unless it is long past. Each section of a note stands alone. */
function leadsUpTo(before: Turn | undefined, turn: Turn): string | undefined {
  const isAnotherSection =
    turn.origin === 'import' && before?.origin === 'import' && before.speaker === turn.speaker;
  const hasLapsed = (toMs(turn.at) ?? 0) - (toMs(before?.at) ?? Infinity) > DAY_MS;
  return isAnotherSection || hasLapsed ? undefined : before?.text;
}

function isKept({ confidence, kind, words, start }: Selection, { turn, utterance }: Reading): boolean {
  if (confidence < thresholds.keep[utterance.setting]) return false;
  if (utterance.setting === 'proposal') return true;
  if (utterance.setting === 'agent') return kind === 'lesson' && !/\b(?:I|my|you|your|user)\b/i.test(words);
  if (utterance.setting === 'assistant' && beginsGame(turn.text.slice(0, start))) return false;
  const subjectWasSupplied =
    /^(?:I|my|we)\b/.test(words) && !/^(?:I|my|we)/i.test(turn.text.slice(start, start + 2));
  return !(subjectWasSupplied && isHeadedOtherwise(turn));
}

function voiceOf({ speaker, at }: Turn, { flags }: Labels, listener?: string): Voice {
  return { name: nameOf(speaker), listener, atWork: flags.includes('work'), at };
}

function memoriesOf(selection: Selection, reading: Reading, occasion: Occasion): ExtractedMemory[] {
  const { turn, previous, utterance } = reading;
  const { before } = utterance;
  const voice =
    utterance.setting === 'agent'
      ? { name: THE_USER, atWork: true, at: turn.at }
      : voiceOf(turn, selection, reading.listener);
  const sources = sourcesOf(selection, reading);

  let wordings = eachValue(selection, occasion.registry).map((one) => ({
    labels: one,
    ...toClaim(one.words, voice),
  }));
  if (selection.flags.includes('reply')) {
    const place = questionOf(before);
    if (!place) return [];
    sources.push({ turn: previous, ...place });
    const question = before.slice(place.start, place.end);
    const statement = asStatement(question, selection.words);
    const quoted = { claim: `Asked “${question}”, ${voice.name} said: “${selection.words}”.` };
    wordings = [{ labels: selection, ...(statement ? toClaim(statement, voice) : quoted) }];
  }
  return wordings
    .filter(({ claim }) => claim.length <= MAX_CLAIM && !saysOnlyTheName(claim, voice.name))
    .map(({ labels, ...wording }) => {
      const statement = draftOf(wording, labels, occasion);
      const type = statement.kind === 'event' || statement.validAt ? 'episodic' : 'semantic';
      return { content: wording.claim, summary: wording.claim, type, sources, statement };
    });
}

function sourcesOf({ start, end, borrowed }: Selection, reading: Reading): Source[] {
  const { turn, index, previous, utterance } = reading;
  const ranges = [{ start, end }, ...borrowed];
  if (utterance.setting === 'proposal')
    return [
      { turn: index, start: 0, end: turn.text.length },
      ...ranges.map((range) => ({ turn: previous, ...range })),
    ];
  const shift = utterance.before.length + 1;
  return ranges.map(({ start, end }) =>
    start < 0 ? { turn: previous, start: shift + start, end: shift + end } : { turn: index, start, end },
  );
}

/** "Go with that" adds nothing to the proposal that it accepts. */
function withoutEchoes(memories: ExtractedMemory[], accepted: ExtractedMemory[]): ExtractedMemory[] {
  const cited = accepted.flatMap(({ sources = [] }) => sources.slice(1));
  const isEcho = ({ sources = [] }: ExtractedMemory): boolean =>
    sources.slice(1).some((a) => cited.some((b) => a.turn === b.turn && a.start < b.end && b.start < a.end));
  return memories.filter((memory) => accepted.includes(memory) || !isEcho(memory));
}

/** "Allergic to nuts and kiwi" is two memories, so that one can be taken back alone. */
function eachValue(selection: Selection, registry: Registry): Selection[] {
  const { attribute, words } = selection;
  if (!attribute || registry(attribute.predicate)?.cardinality !== 'many') return [selection];
  const [, opening, list] =
    /^(.* (?:to|speak|in)) ((?:[\p{L}-]+(?: [\p{L}-]+)?(?:, |,? and )){1,6}[\p{L}-]+(?: [\p{L}-]+)?)$/u.exec(
      words,
    ) ?? [];
  if (!list?.includes(attribute.value) || /\b(?:I|not|some|a|too|also)\b/.test(list)) return [selection];
  return list
    .split(/,? and |, /)
    .map((value) => ({ ...selection, words: `${opening} ${value}`, attribute: { ...attribute, value } }));
}

function saysOnlyTheName(claim: string, name: string): boolean {
  return [`${name}'s name is ${name}.`, `${name} is ${name}.`].includes(claim);
}
