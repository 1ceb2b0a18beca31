import type { Draft } from '../../memory/statement.js';
import { formatInstant, parseInstant } from '../../memory/time.js';
import { UNNAMED_USER } from '../../memory/vocabulary.js';
import type { ExtractedMemory, Turn } from '../operations.js';
import { tenseOf, tokensOf } from './english/clause.js';
import { is, type Place, says, type Token } from './english/token.js';
import type { LocalOperation } from './local-operation.js';
import { describe } from './meaning/describe.js';
import { type Frame, frameOf, isStarting } from './meaning/frame.js';
import { type Assertion, Conversation, MAX_SENTENCES } from './reading/conversation.js';
import { judgeLasting } from './reading/lasting.js';
import { dateIn, toThirdPerson } from './reading/third-person.js';
import type { Cue } from './vocabulary/discourse.js';

/** Longer claims are run-on speech that the parser failed to divide. */
const MAX_CLAIM = 600;

/** An instruction matters whatever it says, and so does what its speaker marks as one of these. */
const MARKS: Cue[] = ['lesson', 'correction', 'rules'];

const NOTICES = {
  foreign:
    'The local engine reads only English, so text in other languages made no memories. It stays searchable; a language model can read it.',
  long: `The local engine read only the first ${MAX_SENTENCES} sentences of a long message. All of it stays searchable.`,
};

/** Finds what each person says that lasts, and writes it as claims that are clear by themselves. */
export const extract: LocalOperation<'extract'> = async ({ turns }, { encoders, signal }) => {
  const conversation = new Conversation(turns);
  const read = turns.flatMap((turn, index) => {
    signal?.throwIfAborted();
    const assertions = conversation.read(index);
    return turn.contextOnly ? [] : assertions.flatMap((assertion) => toClaim(assertion, turn, index) ?? []);
  });
  const lasting = await judgeLasting(
    read.map(({ frame }) => frame),
    conversation.amongPeople,
    { encoders, signal },
  );
  const memories = read
    .flatMap((claim, at) => {
      const { assertion, turn, index } = claim;

      const isMarked = assertion.clause.subject.length === 0 || MARKS.some((cue) => assertion.cues.has(cue));
      // A claim that no longer parses as a sentence was misread.
      if ((lasting[at] && claim.frame.clause.verbs.length > 0) || isMarked) return [claim];
      return assertion.asides.flatMap((aside) => toClaim(aside, turn, index) ?? []);
    })
    .map(toMemory);
  const notices = [...conversation.skipped].map((reason) => NOTICES[reason]);
  return notices.length > 0 ? { memories, notices } : { memories };
};

/** An assertion in the words in which it is kept, and the turn that made it. */
interface Claim {
  text: string;
  frame: Frame;
  assertion: Assertion;
  turn: Turn;
  index: number;
}

function toClaim(assertion: Assertion, turn: Turn, index: number): Claim | undefined {
  const name = turn.speaker.toLowerCase() === UNNAMED_USER ? 'the user' : turn.speaker;
  const text = toThirdPerson(assertion.clause, { ...assertion, name });
  if (text.length > MAX_CLAIM || text === `${name}'s name is ${name}.`) return undefined;
  return { text, frame: frameOf(text, [turn.speaker]), assertion, turn, index };
}

function toMemory({ text, frame, assertion, turn, index }: Claim): ExtractedMemory {
  const described = describe(text, frame, assertion.cues);
  const marksChange =
    described.marksChange || assertion.opening.some((word) => /^(?:now|actually|update|no)$/.test(word));
  const statement = { ...described, marksChange, ...validTime(assertion, frame, turn.at) };
  const type = statement.kind === 'event' || statement.validAt ? 'episodic' : 'semantic';
  return { content: text, summary: text, type, sources: sourcesOf(assertion, index), statement };
}

/** When it happened or began. A date that is itself the value ("the audit is on 4 March") is neither. */
function validTime(
  { clause }: Assertion,
  frame: Frame,
  said: string | undefined,
): Pick<Draft, 'validAt' | 'precision'> {
  const tokens = tokensOf(clause);
  const happened = /^(?:past|perfect)$/.test(tenseOf(clause)) || isStarting(frame.clause);
  const at = tokens.findIndex((token, index) => {
    const before = tokens[index - 1];
    if (!is(token, 'DATE') || says(before, 'to until till for by before')) return false;
    return (
      happened ||
      says(before, 'since') ||
      (says(before, 'from of starting') &&
        !says(tokens[index + 1], 'to') &&
        frame.time === 'state' &&
        frame.slots.some(({ personal }) => personal))
    );
  });
  const date = at < 0 ? undefined : dateIn(clause, tokens[at] as Token, tokens[at - 1]);
  return date ? { validAt: startOfDay(date.first, said), precision: date.precision } : {};
}

/** Midnight on the speaker's own clock. */
function startOfDay(date: string, said: string | undefined): string {
  const offsetMinutes = (said && parseInstant(said)?.offsetMinutes) || 0;
  return offsetMinutes === 0
    ? date
    : formatInstant({ ms: Date.parse(date) - offsetMinutes * 60_000, offsetMinutes });
}

/** The words that state the claim, then each stretch from elsewhere that it draws on. */
function sourcesOf({ said, clause }: Assertion, turn: number): Place[] {
  const placesOf = (tokens: Token[]): Place[] => tokens.flatMap(({ place }) => place ?? []);
  const own = placesOf(said);
  const stated = {
    turn,
    start: Math.min(...own.map(({ start }) => start)),
    end: Math.max(...own.map(({ end }) => end)),
  };
  const borrowed = placesOf(tokensOf(clause))
    .filter((place) => place.turn !== turn || place.start < stated.start || place.end > stated.end)
    .sort((a, b) => a.turn - b.turn || a.start - b.start);

  const sources: Place[] = [];
  for (const place of borrowed) {
    const last = sources.at(-1);
    if (last?.turn === place.turn && place.start - last.end <= 12) last.end = Math.max(last.end, place.end);
    else sources.push({ ...place });
  }
  return [stated, ...sources];
}
