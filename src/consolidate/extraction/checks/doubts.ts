import { type DateMention, findDates, withoutDates } from '../../../english/dates.js';
import { isEnglish } from '../../../english/language.js';
import { beginsGame, proseOf } from '../../../english/prose.js';
import { tag } from '../../../english/tag.js';
import { is, tokenize } from '../../../english/tokens.js';
import type { Draft, Statement } from '../../../memory/records/statement.js';
import { numbersIn } from '../../../memory/rules/grounding.js';
import { contentStems, locateQuote, locateSpan } from '../../../memory/text/spans.js';
import { UNNAMED_USER } from '../../../memory/vocabulary.js';
import { topicTerms } from '../../../storage/search/words.js';
import { allPassages, isFirstHand, speakerOf } from '../input.js';
import type { Checker } from './checker.js';
import { type Evidence, inOrder, machineSupport, type Quote, sentencesAround } from './evidence.js';
import { followsWording, isDeclined, isPartOf, misreadingOf } from './misreadings.js';
import { quoted, Rejection } from './rejection.js';
import { canBeComputed, digitsIn, spelledAs } from './restatements.js';
import { checkTime, datesIn } from './valid-time.js';
import { ASSENT, FIRST_PERSON, mentions, QUESTION, withoutName } from './wording.js';

/** A reason to think that an item may be wrong, which is put to the model as a question. */
export interface Doubt {
  reason: string;
  /**
   * What happens to the item if the model gives no answer: `store` if code just can't tell, `hold` if it suspects a
   * mistake.
   */
  unanswered: 'store' | 'hold' | 'reject';
}

interface Item {
  draft: Draft;
  evidence: Evidence;
  /** What the local engine makes of the same words. */
  readings: Draft[];
  /** The stored statement that it would change. */
  known?: Statement;
  /** It would replace or confirm a stored memory, so a mistake costs more. */
  replaces: boolean;
}

/** A claim that shares no word with its episode is rejected if the comparer's likelihood is below this. */
const IMPLAUSIBLE = 0.3;

/** A claim is a close paraphrase if at least this share of its words are in its evidence. */
const CLOSE_WORDING = 0.5;

/** Whether a doubt keeps its item out of the store unless the model supports it. */
export function blocks(doubt: Doubt | undefined): boolean {
  return doubt !== undefined && doubt.unanswered !== 'store';
}

export const suspicion = (reason: string): Doubt => ({ reason, unanswered: 'hold' });
const uncertainty = (reason: string): Doubt => ({ reason, unanswered: 'store' });

/**
 * The first reason to doubt that the evidence supports the claim. English is judged by the comparer, and other
 * languages by shared words.
 */
export async function doubtAbout(checker: Checker, item: Item): Promise<Doubt | undefined> {
  const { draft, evidence, readings, replaces } = item;
  const [quote] = evidence.stated;
  const inEnglish = isEnglish(sentencesAround(quote, 1)) && isEnglish(draft.claim);
  const { claim, doubt: aboutDate } = await withoutComputedDates(item);
  const isRead = readings.some((reading) => isPartOf(claim, reading.claim));
  const support = inEnglish && !isRead ? await supportFor(checker, claim, item) : undefined;
  const aboutNumber = doubtAboutNumbers(claim, item);
  const isUnfounded = evidence.found === 'nowhere' && inEnglish && aboutNumber !== COMPUTED;
  if (isUnfounded && (support?.likelihood ?? 0) < IMPLAUSIBLE)
    return { reason: 'The cited episodes do not say it.', unanswered: 'reject' };

  const misreading = misreadingOf(draft, { quote, readings, replaces, speakers: checker.speakers });
  if (misreading) return suspicion(misreading);
  if (inEnglish && isDeclined(claim, evidence))
    return suspicion("Its words are the assistant's, and the reply does not agree.");
  if (evidence.found === 'misquoted') return suspicion('Its quote is not quite what was said.');
  if (isPastedAfterRequest(claim, quote)) return suspicion('Its evidence seems to be pasted text.');
  const isEcho = machineSupport(checker.input, claim, quote) >= Math.max(quote.support, 0.5);
  if (isEcho && inEnglish && readings.length === 0 && !FIRST_PERSON.test(sentencesAround(quote)))
    return suspicion('It seems to come from a tool or a prompt, and not from the cited message.');
  if (aboutDate) return aboutDate;

  // Only in English: a translation respells names, and German capitalises every noun.
  const name = inEnglish && inventedName(checker, claim, item);
  if (name) return suspicion(`Nobody mentioned ${quoted(name)}.`);

  if (aboutNumber === COMPUTED || blocks(aboutNumber)) return aboutNumber;
  // The comparer often overlooks an added number, and in English code can read every number that was said.
  if (aboutNumber && inEnglish && !isRead) return suspicion(aboutNumber.reason);
  if (isRead || support?.isSupported) return aboutNumber;
  // The comparer is a small model, so its "no" holds an item only if the claim also departs from the speaker's words.
  if (support)
    return {
      reason: 'Its evidence does not seem to say it.',
      unanswered: isRestated(claim, item) ? 'store' : 'hold',
    };
  return doubtAboutWording(checker, claim, item) ?? aboutNumber;
}

/**
 * Whether the speaker says the claim's words, or at least its value, about themselves, or agrees to a proposal that has
 * them.
 */
function isRestated(claim: string, { draft, evidence }: Item): boolean {
  const [quote] = evidence.stated;
  const said = sentencesAround(quote);
  if (QUESTION.test(said) || beginsGame(quote.passage.text)) return false;
  const isOwn = ({ passage }: Quote): boolean =>
    isFirstHand(passage) && speakerOf(passage) === speakerOf(quote.passage);
  const source = inOrder([quote, ...evidence.context.filter((part) => isOwn(part) || ASSENT.test(said))])
    .map((part) => (part === quote || isOwn(part) ? sentencesAround(part) : asAgreed(sentencesAround(part))))
    .join('\n');
  const wordings = [
    withoutName(claim, speakerOf(quote.passage)),
    ...(draft.value && mentions(claim, draft.value) ? [draft.value] : []),
  ];
  return wordings.some((words) => followsWording(claim, words, spelledAs(claim, source)));
}

function asAgreed(proposal: string): string {
  return proposal.replace(/\byou(r?)\b/gi, (_, possessive) => (possessive ? 'my' : 'I'));
}

/** Whether the claim has a value of which no word is in the evidence. */
function lacksValue(claim: string, item: Item): boolean {
  const { value = '' } = item.draft;
  return /^\D+$/.test(value) && mentions(claim, value) && !mentions(spelledAs(claim, groundsOf(item)), value);
}

/**
 * The comparer's best score over several views of the evidence: the quoted sentences, the same with their neighbours,
 * and the same after the stored claim that they change.
 */
async function supportFor({ workspace, signal }: Checker, claim: string, { evidence, known }: Item) {
  const [quote] = evidence.stated;
  const speaker = isFirstHand(quote.passage) ? speakerOf(quote.passage) : undefined;
  const quotes = inOrder([quote, ...evidence.context]);
  const nameOf = ({ passage }: Quote): string =>
    !isFirstHand(passage) ? 'Assistant' : speakerOf(passage) === speaker ? 'User' : speakerOf(passage);
  const isDialogue = new Set(quotes.map(nameOf)).size > 1;
  const exchange = (more: number): string =>
    quotes.map((part) => `${isDialogue ? `${nameOf(part)}: ` : ''}${sentencesAround(part, more)}`).join('\n');
  const views = new Set([
    exchange(0),
    exchange(1),
    ...(quote.support > 0 ? [sentencesAround(quote)] : []),
    ...(known && quote.support < 1 ? [`${known.claim}\n${exchange(0)}`] : []),
  ]);
  const scores = await workspace.engine.local.support(
    [...views].map((said) => ({ said: spelledAs(claim, said), claim, speaker })),
    { signal },
  );
  return scores?.toSorted((a, b) => b.likelihood - a.likelihood)[0];
}

/**
 * The prompt asks for "yesterday" to be written as a date. This checks such dates, and gives the claim without them,
 * for the comparer.
 */
async function withoutComputedDates(item: Item): Promise<{ claim: string; doubt?: Doubt }> {
  const { draft, evidence } = item;
  const grounds = groundsOf(item);
  const wordsOf = ({ start, end }: { start: number; end: number }): string => draft.claim.slice(start, end);
  const [quote] = evidence.stated;
  const { at } = quote.passage.episode;
  const said = sentencesAround(quote);
  // A year may also follow from an age or a duration, and is then checked as a number.
  const isComputed = (date: DateMention): boolean =>
    date.precision === 'year' &&
    canBeComputed(Number(wordsOf(date)), draft.claim, { said: withoutDates(said, findDates(said, at)), at });
  const dates = (await datesIn(draft.claim, at)).filter(
    (date) => /\d/.test(wordsOf(date)) && !locateQuote(wordsOf(date), grounds) && !isComputed(date),
  );
  let doubt: Doubt | undefined;
  for (const date of dates) {
    const given = date.first.slice(0, date.precision === 'year' ? 4 : date.precision === 'month' ? 7 : 10);
    const { objection } = await checkTime(given, draft.claim, evidence);
    if (objection === 'contradicted')
      throw new Rejection(`content: ${quoted(wordsOf(date))} is not the date that the words give`);
    if (objection) doubt = suspicion('Its evidence does not seem to give that date.');
  }
  return { claim: withoutDates(draft.claim, dates), doubt };
}

/** Forms of one name share this many first letters, as "Italy" and "Italian" do. */
const SHARED_LETTERS = 4;

/**
 * A name in the claim that is in nothing that the model was shown, and that is no form of a word near the quote. The
 * comparer often overlooks an added name.
 */
function inventedName({ input, speakers }: Checker, claim: string, item: Item): string | undefined {
  const shown = [
    UNNAMED_USER,
    ...speakers,
    ...allPassages(input).map(({ text }) => text),
    ...[...input.entities.values()].map(({ name }) => name),
    ...[...input.memories.values()].map(({ statement }) => statement.claim),
  ];
  const known = new Set(topicTerms(shown.join('\n')));
  const openingOf = (term: string): string => term.slice(0, SHARED_LETTERS);
  const nearby = new Set(topicTerms(spelledAs(claim, groundsOf(item))).map(openingOf));
  const isNew = (term: string): boolean => !known.has(term) && !nearby.has(openingOf(term));
  return tag(tokenize(claim)).find((token) => {
    const terms = is(token, 'NAME') ? topicTerms(token.text) : [];
    return terms.length > 0 && terms.every(isNew);
  })?.text;
}

const COMPUTED = uncertainty('Its number was worked out from others.');

function doubtAboutNumbers(claim: string, item: Item): Doubt | undefined {
  const { draft, evidence, known } = item;
  const [quote] = evidence.stated;
  const said = sentencesAround(quote);
  // A year, or a day that `valid_at` gives, may be part of a date that code can't read.
  const given = numbersIn(
    `${spelledAs(claim, groundsOf(item))} ${draft.validAt?.slice(0, 10) ?? ''}`.toLowerCase(),
  );
  const added = digitsIn(claim).filter((number) => !given.has(number));
  if (added.length === 0) return undefined;

  const sources = { said, stored: known?.claim, at: quote.passage.episode.at };
  if (added.every((number) => canBeComputed(number, claim, sources))) return COMPUTED;

  const claimed = numbersIn(claim.toLowerCase());
  const isSwapped = digitsIn(said).some((number) => !claimed.has(number)) && !isEnglish(said);
  return isSwapped
    ? suspicion('Its evidence has another number.')
    : uncertainty('It has a number that its evidence lacks.');
}

/** For any language: doubts a claim whose value, or most of whose words, are not in the evidence. */
function doubtAboutWording({ workspace }: Checker, claim: string, item: Item): Doubt | undefined {
  const { draft, evidence } = item;
  const [quote] = evidence.stated;
  const said = sentencesAround(quote, 1);
  const stems = contentStems(said);
  const own = [...contentStems(withoutName(claim, speakerOf(quote.passage)))];
  const isClose = own.filter((stem) => stems.has(stem)).length >= own.length * CLOSE_WORDING;
  const mayDiffer = workspace.settings.language !== undefined || isEnglish(draft.claim) !== isEnglish(said);
  if (mayDiffer && !isClose) return uncertainty('It may be a translation.');
  if (evidence.found === 'nowhere')
    return suspicion('It has no word in common with the message that it cites.');
  if (lacksValue(claim, item)) return suspicion(`Its evidence doesn't mention ${quoted(draft.value ?? '')}.`);
  return isClose ? undefined : uncertainty("It is not in its speaker's words.");
}

/** The text that a claim may take names and numbers from: the sentences near its quotes, the speakers, and the stored claim. */
function groundsOf({ evidence: { stated, context }, known }: Item): string {
  const texts = [...stated, ...context].flatMap((quote) => [
    sentencesAround(quote, 2),
    speakerOf(quote.passage),
  ]);
  return [...texts, known?.claim ?? ''].join('\n');
}

/** Whether the claim's words are in text that follows a request such as "Translate this:", and so are someone else's. */
function isPastedAfterRequest(claim: string, { passage, start, end }: Quote): boolean {
  const { text, origin } = passage.episode;
  if (origin !== 'human' || !/:\s/.test(text.slice(0, end).replace(/^\[.*\]/gm, ''))) return false;
  const own = proseOf(text).map((prose) =>
    text.slice(Math.max(prose.start, start), Math.min(prose.end, end)),
  );
  const wanted = withoutName(claim, speakerOf(passage));
  const supportIn = (words: string): number => locateSpan(wanted, words)?.support ?? 0;
  return supportIn(own.join(' ')) < supportIn(text.slice(start, end)) / 2;
}
