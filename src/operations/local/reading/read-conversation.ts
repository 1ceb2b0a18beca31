import { DAY_MS, toMs } from '../../../memory/time.js';
import { UNNAMED_USER } from '../../../memory/vocabulary.js';
import type { Turn } from '../../operations.js';
import { isTechnicalLiteral } from '../english/word-classes.js';
import type { Assertion } from './assertion.js';
import { isHeadedOtherwise } from './is-headed-otherwise.js';
import { parseTurn, type Skipped } from './parse-turn.js';
import { readTurn } from './read-turn.js';
import type { Referents } from './references/referents.js';
import { topicOf } from './references/topic.js';
import { questionBefore } from './replies/question-before.js';
import { Sincerity } from './sincerity.js';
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

    const assertions = readTurn(parsed, { text: turn.text, question, thread, sincerity, amongPeople });
    yield { turn, index, assertions, atWork, skipped };
  }
}

function isHuman({ origin = 'human' }: Turn): boolean {
  return origin === 'human' || origin === 'import';
}

function stillInMind(earlier: Referents | undefined, turns: Turn[], index: number): Referents {
  const turn = turns[index];
  const before = turns.findLast(({ origin }, at) => at < index && origin !== 'tool');
  const hasLapsed = (toMs(turn?.at) ?? 0) - (toMs(before?.at) ?? Infinity) > DAY_MS;
  if (!earlier || hasLapsed) return { people: [], things: [] };
  // Once another has spoken, "it" is likelier to point at something of theirs.
  return { people: earlier.people, things: before?.speaker === turn?.speaker ? earlier.things : [] };
}
