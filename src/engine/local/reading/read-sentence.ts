import {
  type Clause,
  finiteOf,
  isProgressive,
  tenseOf,
  tokensOf,
  wordingOf,
} from '../../../english/clause.js';
import { hasForm } from '../../../english/inflect.js';
import { is, says } from '../../../english/token.js';
import { UNDECIDED } from '../../../english/vocabulary/concepts.js';
import { type Cue, SUPPOSING } from '../../../english/vocabulary/discourse.js';
import type { Assertion } from './assertion.js';
import { announced } from './completing/announcements.js';
import { asidesOf } from './completing/asides.js';
import { complete } from './completing/complete.js';
import { instructionIn } from './completing/instructions.js';
import { itemsOf } from './completing/items.js';
import { shortenings } from './completing/shortenings.js';
import type { Sentence } from './parse-turn.js';
import { noteReferents } from './references/referents.js';
import { resolveReferences } from './references/resolve-references.js';
import { noteTopic } from './references/topic.js';
import { isWorthKeeping } from './sifting/is-worth-keeping.js';
import type { Setting } from './sifting/setting.js';
import type { Utterance } from './splitting/utterance.js';
import type { Thread } from './thread.js';

/** What a sentence asserts, clause by clause. Whatever it mentions is noted in the thread, for the pronouns that follow. */
export function readSentence(
  { tokens, utterances }: Sentence,
  thread: Thread,
  setting: Setting,
): Assertion[] {
  const { referents } = thread;
  const instruction = setting.amongPeople ? undefined : instructionIn(tokens, utterances);
  const found: Assertion[] = [];
  // A new sentence goes on from the last only when it leaves its subject out: "Moved there in May."
  const [first] = utterances;
  let previous = first?.mood === 'ellipsis' && first.opening[0] !== 'and' ? thread.lastKept : undefined;

  for (const [position, utterance] of utterances.entries()) {
    const instructs = instruction?.covers.includes(utterance);
    if (isSupposed(utterance) && !instructs) break;
    const isMeant =
      isStated(utterance, utterances[position + 1]) &&
      !(setting.amongPeople && isExclaimed(utterance, previous));
    const readings = isMeant ? readingsOf(utterance, previous, thread) : [];
    const kept = chooseReading(utterance, readings, setting) ?? announced(utterance, referents, setting.cues);

    if (!instructs) found.push(...assertionsOf(utterance, kept, setting.cues));
    else if (utterance === instruction?.covers[0]) found.push(instruction.assertion);

    const clause = kept ?? readings[0];
    noteTopic(referents, utterance);
    if (kept || mentionsSomething(utterance)) noteReferents(referents, clause ?? utterance.clause);
    previous = clause?.subject.length ? clause : undefined;
    if (introducesSpeech(utterance)) break;
  }
  return found;
}

/** The utterance as a clause that stands alone, in full and then shortened. */
function readingsOf(
  utterance: Utterance,
  previous: Clause | undefined,
  { referents, impliesSpeaker }: Thread,
): Clause[] {
  const whole = complete(utterance, previous, referents.people.at(-1));
  const [first] = whole?.subject ?? [];
  const assumesSpeaker = says(first, 'i my') && !first?.place;
  if (!whole || (assumesSpeaker && !impliesSpeaker)) return [];
  return shortenings(whole).flatMap((reading) => resolveReferences(reading, referents) ?? []);
}

function chooseReading({ hedged }: Utterance, readings: Clause[], setting: Setting): Clause | undefined {
  // "I think that will help" is a reply, and no plan.
  const predicts = (reading: Clause): boolean =>
    tenseOf(reading) === 'future' && !says(reading.subject[0], 'i we');
  return hedged && readings.some(predicts)
    ? undefined
    : readings.find((reading) => isWorthKeeping(reading, setting));
}

function assertionsOf(utterance: Utterance, kept: Clause | undefined, cues: ReadonlySet<Cue>): Assertion[] {
  const { opening, hedged } = utterance;
  const said = tokensOf(utterance.clause);
  const asides = asidesOf(said).map((clause) => ({ clause, said: tokensOf(clause), cues: new Set<Cue>() }));
  if (!kept) return asides;
  const items = itemsOf(kept).map((clause) => ({ clause, said, cues, opening, hedged }));
  // What happened fades, and who "my dentist" is must outlast it.
  return tenseOf(kept) === 'past' ? [...items, ...asides] : items.map((item) => ({ ...item, asides }));
}

function isSupposed({ clause, mood }: Utterance): boolean {
  const said = wordingOf(clause);
  const isConditional = says(tokensOf(clause)[0], 'if unless') && mood !== 'command' && !UNDECIDED.test(said);
  return isConditional || SUPPOSING.test(said);
}

/** Not supposed, nor turned into a question by a closing "isn't it?". */
function isStated({ mood }: Utterance, next: Utterance | undefined): boolean {
  const isChecked =
    next?.mood === 'question' && /^(?:is|are|does|do) not (?:it|they)$/.test(wordingOf(next.clause));
  return mood !== 'condition' && !isChecked;
}

/** Between people, "having you around!" and "have fun" are not short for "I am having" and "I have". */
function isExclaimed({ mood, clause, opening }: Utterance, previous: Clause | undefined): boolean {
  if (mood !== 'ellipsis' || clause.verbs.length !== 1) return false;
  const verb = finiteOf(clause);
  if (says(verb, 'have')) return !is(clause.rest[0], 'DET', 'NUM');
  const goesOn = previous !== undefined && opening[0] === 'and' && isProgressive(previous);
  return hasForm(verb, 'ing') && !goesOn;
}

/** A word or two of chat ("oh nice") don't change what "it" means. */
function mentionsSomething({ mood, clause }: Utterance): boolean {
  return (
    mood === 'statement' || mood === 'command' || tokensOf(clause).length > (mood === 'fragment' ? 1 : 2)
  );
}

/** What follows "she said" is hers. */
function introducesSpeech({ mood, clause }: Utterance): boolean {
  return mood === 'statement' && says(tokensOf(clause).at(-1), 'said says wrote goes went like');
}
