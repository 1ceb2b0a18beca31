import { nounPhrases } from '../../../english/noun-phrase.js';
import { is, isIn } from '../../../english/token.js';
import { WRITINGS } from '../../../english/vocabulary/nouns.js';
import { isTechnicalLiteral } from '../../../english/word-classes.js';
import { DAY_MS, toMs } from '../../../memory/time.js';
import { UNNAMED_USER } from '../../../memory/vocabulary.js';
import type { Turn } from '../../operations.js';
import type { Assertion } from './assertion.js';
import { isHeadedOtherwise } from './is-headed-otherwise.js';
import { parseTurn, type Sentence, type Skipped } from './parse-turn.js';
import { readTurn } from './read-turn.js';
import type { Referents } from './references/referents.js';
import { topicOf } from './references/topic.js';
import { questionBefore } from './replies/question-before.js';
import { Sincerity } from './sincerity.js';
import { asksForSomething } from './splitting/utterance.js';
import type { Thread } from './thread.js';

/** What one turn asserts. */
export interface TurnReading {
  turn: Turn;
  index: number;
  assertions: Assertion[];
  /** The talk so far has been technical, so "we" is a team. */
  atWork: boolean;
  /** Why some of its text was not read. */
  skipped: Skipped[];
}

/** Two or more people are talking, and no assistant. */
export function isAmongPeople(turns: Turn[]): boolean {
  return turns.every(isHuman) && new Set(turns.map(({ speaker }) => speaker)).size > 1;
}

/** Reads people's turns in order, keeping what later turns refer back to. */
export function* readConversation(turns: Turn[]): Generator<TurnReading> {
  const amongPeople = isAmongPeople(turns);
  const present = new Set(turns.filter(isHuman).map(({ speaker }) => speaker.toLowerCase()));
  present.delete(UNNAMED_USER);
  const threads = new Map<string, Thread>();
  const sincerity = new Sincerity(amongPeople);
  let atWork = false;
  let drafting = false;

  for (const [index, turn] of turns.entries()) {
    if (!isHuman(turn)) continue;
    const { parsed, skipped } = parseTurn(turn, index, present);
    const question = questionBefore(turns, index);
    // Each section of an imported note stands alone.
    const earlier = turn.origin === 'import' ? undefined : threads.get(turn.speaker);
    const referents = {
      ...stillInMind(earlier?.referents, turns, index),
      topic: topicOf(question ?? []),
      present,
    };
    const thread = { ...earlier, referents, impliesSpeaker: !isHeadedOtherwise(turn) };
    threads.set(turn.speaker, thread);
    atWork ||= !amongPeople && parsed.some(({ tokens }) => tokens.some(isTechnicalLiteral));

    // A draft is in hand for as long as the assistant keeps asking about it.
    drafting &&= question !== undefined;
    const dictating = drafting && is(question?.[0], 'WH');
    drafting ||= !amongPeople && asksForDraft(parsed);

    const assertions = readTurn(parsed, {
      text: turn.text,
      question,
      thread,
      sincerity,
      amongPeople,
      dictating,
    });
    yield { turn, index, assertions, atWork, skipped };
  }
}

function isHuman({ origin = 'human' }: Turn): boolean {
  return origin === 'human' || origin === 'import';
}

function asksForDraft(parsed: Sentence[]): boolean {
  const namesWriting = ({ tokens }: Sentence): boolean =>
    nounPhrases(tokens).some((phrase) => is(phrase[0], 'DET') && isIn(phrase.at(-1), WRITINGS));
  return parsed.some(({ utterances }) => utterances.some(asksForSomething)) && parsed.some(namesWriting);
}

function stillInMind(earlier: Referents | undefined, turns: Turn[], index: number): Referents {
  const turn = turns[index];
  const before = turns.findLast(({ origin }, at) => at < index && origin !== 'tool');
  const hasLapsed = (toMs(turn?.at) ?? 0) - (toMs(before?.at) ?? Infinity) > DAY_MS;
  if (!earlier || hasLapsed) return { people: [], things: [] };
  // Once another has spoken, "it" is likelier to point at something of theirs.
  return { people: earlier.people, things: before?.speaker === turn?.speaker ? earlier.things : [] };
}
