import { type DateMention, findDates, withoutDates } from '../../../english/dates.js';
import { isEnglish } from '../../../english/language.js';
import { beginsGame, proseOf } from '../../../english/prose.js';
import type { Draft, Statement } from '../../../memory/records/statement.js';
import { numbersIn } from '../../../memory/rules/grounding.js';
import { contentStems, locateQuote, locateSpan } from '../../../memory/text/spans.js';
import { isFirstHand, speakerOf } from '../briefing.js';
import { canBeWorkedOut, digitsIn } from './arithmetic.js';
import type { Checker } from './checker.js';
import { type Evidence, inOrder, machineSupport, type Quote, sentencesAround } from './evidence.js';
import { followsWording, isDeclined, isPartOf, misreadingOf } from './misreadings.js';
import { quoted, Rejection } from './rejection.js';
import { spelledAs } from './respell.js';
import { checkTime, datesIn } from './valid-time.js';
import { ASSENT, FIRST_PERSON, names, QUESTION, without } from './wording.js';

/** A reason to ask the model whether an item is right. */
export interface Doubt {
  reason: string;
  /** What becomes of the item with no answer: `store` if code merely can't tell, `hold` on a sign of a mistake. */
  unanswered: 'store' | 'hold' | 'reject';
}

interface Item {
  draft: Draft;
  evidence: Evidence;
  /** What the local engine makes of the same words. */
  readings: Draft[];
  /** The stored statement that it would change. */
  known?: Statement;
  /** It would take a memory's place, or prolong one's life. */
  replaces: boolean;
}

/** With no quote and no word in common, a claim that the comparer finds less likely than this is no paraphrase. */
const IMPLAUSIBLE = 0.3;

/** A claim with less than this share of its words in its evidence has been put very freely. */
const CLOSE_WORDING = 0.5;

/** Whether a doubt keeps its item out of the store unless the model supports it. */
export function blocks(doubt: Doubt | undefined): boolean {
  return doubt !== undefined && doubt.unanswered !== 'store';
}

export const sign = (reason: string): Doubt => ({ reason, unanswered: 'hold' });
const unknown = (reason: string): Doubt => ({ reason, unanswered: 'store' });

/** Why the words may not mean what the claim says. In English the trained comparer judges, and elsewhere the wording. */
export async function doubtAbout(checker: Checker, item: Item): Promise<Doubt | undefined> {
  const { draft, evidence, readings, replaces } = item;
  const [quote] = evidence.stated;
  const inEnglish = isEnglish(sentencesAround(quote, 1)) && isEnglish(draft.claim);
  const { claim, doubt: aboutDate } = await withoutCountedDates(item);
  const isRead = readings.some((reading) => isPartOf(claim, reading.claim));
  const support = inEnglish && !isRead ? await supportFor(checker, claim, item) : undefined;
  const aboutNumber = doubtAboutNumbers(claim, item);
  const isUnfounded = evidence.found === 'nowhere' && inEnglish && aboutNumber !== WORKED_OUT;
  if (isUnfounded && (support?.likelihood ?? 0) < IMPLAUSIBLE)
    return { reason: 'The cited episodes do not say it.', unanswered: 'reject' };

  const misreading = misreadingOf(draft, { quote, readings, replaces, speakers: checker.speakers });
  if (misreading) return sign(misreading);
  if (inEnglish && isDeclined(claim, evidence))
    return sign("Its words are the assistant's, and the reply does not agree.");
  if (evidence.found === 'misquoted') return sign('Its quote is not quite what was said.');
  if (isHandedOver(claim, quote)) return sign('Its evidence seems to be pasted text.');
  const isEcho = machineSupport(checker.briefing, claim, quote) >= Math.max(quote.support, 0.5);
  if (isEcho && inEnglish && readings.length === 0 && !FIRST_PERSON.test(sentencesAround(quote)))
    return sign('It seems to come from a tool or a prompt, and not from the cited message.');
  if (aboutDate) return aboutDate;

  if (aboutNumber === WORKED_OUT || blocks(aboutNumber)) return aboutNumber;
  if (isRead || support?.isSupported) return aboutNumber;
  // The comparer is a small model. An item is held on its word only where the wording gives cause too.
  if (support)
    return {
      reason: 'Its evidence does not seem to say it.',
      unanswered: aboutNumber !== undefined || !isRestated(claim, item) ? 'hold' : 'store',
    };
  if (aboutNumber && inEnglish) return sign(aboutNumber.reason);
  return doubtAboutWording(checker, claim, item) ?? aboutNumber;
}

/** The speaker plainly says the claim's words, or at least its value, of themselves, or agrees to them. */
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
    without(claim, speakerOf(quote.passage)),
    ...(draft.value && names(claim, draft.value) ? [draft.value] : []),
  ];
  return wordings.some((words) => followsWording(claim, words, spelledAs(claim, source)));
}

function asAgreed(proposal: string): string {
  return proposal.replace(/\byou(r?)\b/gi, (_, possessive) => (possessive ? 'my' : 'I'));
}

/** The claim's value has no word that its evidence has. */
function lacksValue(claim: string, item: Item): boolean {
  const { value = '' } = item.draft;
  return /^\D+$/.test(value) && names(claim, value) && !names(spelledAs(claim, groundsOf(item)), value);
}

/** The comparer reads the words alone, among their neighbours, and after the claim that they change. The best counts. */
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

/** A model is told to write "yesterday" as a date. Such dates are checked here, and the rest of the claim without them. */
async function withoutCountedDates(item: Item): Promise<{ claim: string; doubt?: Doubt }> {
  const { draft, evidence } = item;
  const grounds = groundsOf(item);
  const wordsOf = ({ start, end }: { start: number; end: number }): string => draft.claim.slice(start, end);
  const [quote] = evidence.stated;
  const { at } = quote.passage.episode;
  const said = sentencesAround(quote);
  // A year may also follow from an age or a duration, and is then checked as a number.
  const isCounted = (date: DateMention): boolean =>
    date.precision === 'year' &&
    canBeWorkedOut(Number(wordsOf(date)), draft.claim, { said: withoutDates(said, findDates(said, at)), at });
  const dates = (await datesIn(draft.claim, at)).filter(
    (date) => /\d/.test(wordsOf(date)) && !locateQuote(wordsOf(date), grounds) && !isCounted(date),
  );
  let doubt: Doubt | undefined;
  for (const date of dates) {
    const given = date.first.slice(0, date.precision === 'year' ? 4 : date.precision === 'month' ? 7 : 10);
    const { objection } = await checkTime(given, draft.claim, evidence);
    if (objection === 'contradicted')
      throw new Rejection(`content: ${quoted(wordsOf(date))} is not the date that the words give`);
    if (objection) doubt = sign('Its evidence does not seem to give that date.');
  }
  return { claim: withoutDates(draft.claim, dates), doubt };
}

const WORKED_OUT = unknown('Its number was worked out from others.');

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
  if (added.every((number) => canBeWorkedOut(number, claim, sources))) return WORKED_OUT;

  const claimed = numbersIn(claim.toLowerCase());
  const isSwapped = digitsIn(said).some((number) => !claimed.has(number)) && !isEnglish(said);
  return isSwapped
    ? sign('Its evidence has another number.')
    : unknown('It has a number that its evidence lacks.');
}

/** Needs no knowledge of the language: a claim in its speaker's words has its value, and most else, from them. */
function doubtAboutWording({ workspace }: Checker, claim: string, item: Item): Doubt | undefined {
  const { draft, evidence } = item;
  const [quote] = evidence.stated;
  const said = sentencesAround(quote, 1);
  const stems = contentStems(said);
  const own = [...contentStems(without(claim, speakerOf(quote.passage)))];
  const isClose = own.filter((stem) => stems.has(stem)).length >= own.length * CLOSE_WORDING;
  const mayDiffer = workspace.settings.language !== undefined || isEnglish(draft.claim) !== isEnglish(said);
  if (mayDiffer && !isClose) return unknown('It may be a translation.');
  if (evidence.found === 'nowhere') return sign('It has no word in common with the message that it cites.');
  if (lacksValue(claim, item)) return sign(`Its evidence doesn't mention ${quoted(draft.value ?? '')}.`);
  return isClose ? undefined : unknown("It is not in its speaker's words.");
}

/** All that a claim may draw on. */
function groundsOf({ evidence: { stated, context }, known }: Item): string {
  const texts = [...stated, ...context].flatMap((quote) => [
    sentencesAround(quote, 2),
    speakerOf(quote.passage),
  ]);
  return [...texts, known?.claim ?? ''].join('\n');
}

/** The claim's words follow an opening such as "Translate this:". A line that only looks like code proves nothing. */
function isHandedOver(claim: string, { passage, start, end }: Quote): boolean {
  const { text, origin } = passage.episode;
  if (origin !== 'human' || !/:\s/.test(text.slice(0, end).replace(/^\[.*\]/gm, ''))) return false;
  const own = proseOf(text).map((prose) =>
    text.slice(Math.max(prose.start, start), Math.min(prose.end, end)),
  );
  const wanted = without(claim, speakerOf(passage));
  const supportIn = (words: string): number => locateSpan(wanted, words)?.support ?? 0;
  return supportIn(own.join(' ')) < supportIn(text.slice(start, end)) / 2;
}
