import { categorized } from '../../english/categorized.js';
import { tokensOf } from '../../english/clause.js';
import { anySays, oneOf, type Token } from '../../english/token.js';
import { PERSONAL_CATEGORIES } from '../../english/vocabulary/categories.js';
import type { Cue } from '../../english/vocabulary/discourse.js';
import { THE_USER } from '../../english/vocabulary/grammar.js';
import { isWorkWord } from '../../english/word-classes.js';
import { UNNAMED_USER } from '../../memory/vocabulary.js';
import type { ExtractedMemory } from '../operations.js';
import type { LocalOperation } from './local-operation.js';
import { describe } from './meaning/describe.js';
import { type Frame, frameOf } from './meaning/frame.js';
import type { Assertion } from './reading/assertion.js';
import { judgeLasting } from './reading/judging/judge-lasting.js';
import { MAX_SENTENCES, type Skipped } from './reading/parse-turn.js';
import { isAmongPeople, readConversation, type TurnReading } from './reading/read-conversation.js';
import { sourcesOf } from './reading/writing/sources.js';
import { toThirdPerson } from './reading/writing/third-person.js';
import { validTimeOf } from './reading/writing/valid-time.js';

/** Longer claims are run-on speech that the parser failed to divide. */
const MAX_CLAIM = 600;

/** An instruction matters whatever it says, and so does what its speaker marks as one of these. */
const MARKS: Cue[] = ['lesson', 'correction', 'rules'];

const NOTICES: Record<Skipped, string> = {
  foreign:
    'The local engine reads only English, so text in other languages made no memories. It stays searchable; a language model can read it.',
  long: `The local engine read only the first ${MAX_SENTENCES} sentences of a long message. All of it stays searchable.`,
};

/** An assertion in the words in which it is kept, and the turn that made it. */
interface Claim {
  text: string;
  frame: Frame;
  assertion: Assertion;
  from: TurnReading;
}

/** Finds what each person says that lasts, and writes it as claims that are clear by themselves. */
export const extract: LocalOperation<'extract'> = async ({ turns }, tools) => {
  const amongPeople = isAmongPeople(turns);
  const claims: Claim[] = [];
  const notices = new Set<string>();
  for (const reading of readConversation(turns)) {
    tools.signal?.throwIfAborted();
    if (reading.turn.contextOnly) continue;
    claims.push(...claimsOf(reading.assertions, reading, amongPeople));
    for (const reason of reading.skipped) notices.add(NOTICES[reason]);
  }

  const lasting = await judgeLasting(
    claims.map(({ frame }) => frame),
    amongPeople,
    tools,
  );
  const memories = claims
    .flatMap((claim, index) => {
      // A claim that no longer parses as a sentence was misread.
      const isKept = isMarked(claim.assertion) || (lasting[index] && claim.frame.clause.verbs.length > 0);
      return isKept ? [claim] : claimsOf(claim.assertion.asides ?? [], claim.from, amongPeople);
    })
    .map(toMemory);
  return notices.size > 0 ? { memories, notices: [...notices] } : { memories };
};

function isMarked({ clause, cues }: Assertion): boolean {
  return clause.subject.length === 0 || MARKS.some((cue) => cues.has(cue));
}

function claimsOf(assertions: Assertion[], from: TurnReading, amongPeople: boolean): Claim[] {
  const { speaker } = from.turn;
  const name = speaker.toLowerCase() === UNNAMED_USER ? THE_USER : speaker;
  return assertions.flatMap((assertion) => {
    const { clause, hedged = false } = assertion;
    const atWork = !amongPeople && (from.atWork || isTechnical(tokensOf(clause)));
    const text = toThirdPerson(clause, { name, atWork, hedged });
    if (text.length > MAX_CLAIM || text === `${name}'s name is ${name}.`) return [];
    return [{ text, frame: frameOf(text, [speaker]), assertion, from }];
  });
}

function isTechnical(tokens: Token[]): boolean {
  const namesTool = categorized(tokens).some(({ category }) => !PERSONAL_CATEGORIES.has(category));
  return namesTool || tokens.some(isWorkWord) || anySays(tokens, 'use');
}

function toMemory({ text, frame, assertion, from }: Claim): ExtractedMemory {
  const { clause, cues, opening = [] } = assertion;
  const described = describe(text, frame, cues);
  const marksChange = described.marksChange || opening.some((word) => oneOf(word, 'now actually update no'));
  const statement = { ...described, marksChange, ...validTimeOf(clause, frame, from.turn.at) };
  const type = statement.kind === 'event' || statement.validAt ? 'episodic' : 'semantic';
  return { content: text, summary: text, type, sources: sourcesOf(assertion, from.index), statement };
}
