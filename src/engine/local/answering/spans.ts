import { inFirstPerson } from '../../../english/question.js';
import { tag } from '../../../english/tag.js';
import { anyIs, baseOf, is, isNominal, says, type Token, tokenize, until } from '../../../english/tokens.js';
import { CHANGING } from '../../../english/vocabulary.js';
import { groupBy } from '../../../memory/collections.js';
import type { Range } from '../../../memory/text/spans.js';
import type { AnswerSpan, Reader } from '../../../models/encoder-interfaces.js';
import type { AnswerSource } from '../../operations.js';
import { type CandidateAnswer, candidateOf, hasShape, SHAPES, withDatesResolved } from './candidates.js';
import { mayHaveChanged, type Question, termsOf } from './question.js';
import { coverageOf, isDoubtful, MOST_CHARACTERS, type Sentence, withoutGreetings } from './sentences.js';
import { LIMITS } from './signals.js';

/** Reads the most promising memories, and gives the spans that could answer. */
export async function spanCandidates(
  reader: Reader,
  question: Question,
  sentences: Sentence[],
): Promise<CandidateAnswer[]> {
  const people = [...new Set(sentences.flatMap(({ item }) => item.speaker ?? []))];
  const texts = [...groupBy(sentences, ({ item }) => item).values()] as Text[];
  const read = async (some: Text[]): Promise<CandidateAnswer[]> =>
    (await Promise.all(some.map((text) => readText(reader, question, text, people)))).flat();
  if (question.wantsSeveral) return read(texts.slice(0, LIMITS.readList));

  // The reader's runs are most of the cost of an answer, so a later text is read only if it might still win:
  // by its own merit, or as a more recent statement of the same thing.
  const first = await read(texts.slice(0, LIMITS.readFirst));
  const best = Math.max(...first.map(({ score }) => score));
  const rivalFloor = mayHaveChanged(question)
    ? LIMITS.rival * coverageOf(sentences[0] as Sentence)
    : Infinity;
  const mayWin = (sentence: Sentence): boolean =>
    sentence.merit + LIMITS.gain > best || coverageOf(sentence) >= rivalFloor;
  const later = texts.slice(LIMITS.readFirst, LIMITS.read).filter((text) => text.some(mayWin));
  const candidates = [...first, ...(await read(later))];
  const isTimely = question.form === 'date' || question.form === 'time';
  return isTimely ? candidates.map((one) => withDatesResolved(question, one)) : candidates;
}

/** The sentences of one memory, most promising first. */
type Text = [Sentence, ...Sentence[]];

async function readText(
  reader: Reader,
  question: Question,
  text: Text,
  people: string[],
): Promise<CandidateAnswer[]> {
  const [{ item }] = text;
  const { asked, before, speaker } = wordingFor(question, item, text);
  const [spans = []] = await reader.read(asked, [before + speaker + item.text.slice(0, MOST_CHARACTERS)]);
  const found = spans.filter(({ start }) => start >= before.length);
  const reading = found[0]?.score ?? 0;
  const label = found.find(({ start, end }) => start === before.length && end === start + speaker.length - 2);
  const likely = found.filter(({ score }) => score > reading - LIMITS.shortfall);

  return text.flatMap((sentence) => {
    const offset = before.length + speaker.length + sentence.start;
    const said = item.speaker ? withoutGreetings(sentence.text, people) : sentence.text;
    const within = likely
      .map(({ start, end, score }) => ({ start: start - offset, end: end - offset, score }))
      .filter(({ start, end }) => start >= 0 && end <= said.length && said[start] !== ' ');
    return [
      ...candidatesIn(question, sentence, within, reading),
      ...speakerOf(question, sentence, label, reading),
    ];
  });
}

/** How much of the previous message the reader sees, from its end. A reply often leaves its topic unnamed. */
const CHARACTERS_BEFORE = 250;

/**
 * What the reader is asked, and what it reads before a text. It does best when both are in the first person, so a
 * question about a speaker is put that way to what anyone says of themselves. Whose words they are is checked later.
 */
function wordingFor(
  { undated, speakers: [named], firstPerson }: Question,
  { speaker, text, repliesTo }: AnswerSource,
  own: Sentence[],
) {
  const isOfSelf =
    speaker !== undefined &&
    (speaker === named ? !text.includes(named) : own.every(({ signals }) => signals.foreign));
  const asked =
    named && isOfSelf && !firstPerson
      ? inFirstPerson(undated, (word) => named.split(/[^\p{L}\p{N}]+/u).includes(word))
      : undated;
  return {
    asked,
    before: repliesTo ? `${repliesTo.slice(-CHARACTERS_BEFORE)}\n` : '',
    speaker: speaker && asked === undated ? `${speaker}: ` : '',
  };
}

/** The speaker as a candidate, since "Who went?" is answered by whoever said "I went". */
function speakerOf(
  question: Question,
  sentence: Sentence,
  label: AnswerSpan | undefined,
  reading: number,
): CandidateAnswer[] {
  const { speaker = 'user' } = sentence.item;
  const isOpen = question.form === 'who' && question.speakers.length === 0 && !question.firstPerson;
  if (
    !isOpen ||
    !label ||
    /^(?:user|assistant|tool|system)$/.test(speaker) ||
    !/\b(?:I|my)\b/i.test(sentence.text)
  )
    return [];
  return [
    candidateOf(speaker, sentence, { reading, shortfall: Math.sqrt(reading - label.score), named: true }),
  ];
}

type Word = Token & { terms: string[] };

/** The reader's spans within one sentence, tidied, with their signals. */
function candidatesIn(
  question: Question,
  sentence: Sentence,
  spans: AnswerSpan[],
  reading: number,
): CandidateAnswer[] {
  if (spans.length === 0) return [];
  const tokens = tag(tokenize(sentence.text)).map((token) => ({ ...token, terms: termsOf(token.text) }));
  const asked = question.allTerms;
  const known = new Set([...asked, ...termsOf(`${question.speakers.join(' ')} user team`)]);
  // Many spans begin at the same word.
  const doubts = new Map<number, boolean>();
  const found = new Map<string, CandidateAnswer>();
  for (const { start, end, score } of spans) {
    const words = tidySpan(question, tokens, { start, end }, known);
    const from = words[0]?.start ?? 0;
    const text = sentence.text.slice(from, words.at(-1)?.end ?? 0).replace(/^["“`]([^"“”`]*)["”`]$/, '$1');
    if (found.has(text)) continue;
    const terms = termsOf(text);
    if (!couldAnswer(question, terms, words)) continue;
    // A span that takes in the question's words, or a whole clause, is governed by what comes before its verb.
    const echoed = words.find((word) => word.terms.some((term) => question.terms.includes(term)));
    const verb =
      is(words[0], 'PRON', 'VERB') || /^(?:the )?user\b/i.test(text)
        ? words.find((word) => is(word, 'VERB'))
        : undefined;
    const place = Math.max(from, echoed?.end ?? 0, verb?.end ?? 0);
    if (!doubts.has(place)) doubts.set(place, isDoubtful(question, sentence.text, place));
    const isThing = ['thing', 'who', 'where'].includes(question.form);
    const signals = {
      reading,
      shortfall: Math.sqrt(reading - score),
      covered: sentence.signals.sentence,
      echo:
        question.form !== 'choice' && terms.filter((term) => asked.has(term)).length / (terms.length || 1),
      doubt: doubts.get(place),
      named:
        question.wantsName &&
        words.some(
          (word) => is(word, 'NAME', 'QUOTE', 'CODE') && !word.terms.some((term) => asked.has(term)),
        ),
      bare: isThing && !words.some((word) => isNominal(word) || word.word.endsWith('ing')),
      dateForThing: isThing && anyIs(words, 'DATE'),
      clause: (Number(anyIs(words, 'PRON')) + Number(anyIs(words, 'AUX'))) / 2,
      object: is(tokens[tokens.indexOf(words[0] as Word) - 1], 'VERB'),
      explanation: question.form === 'reason' && Math.log(terms.length || 1),
    };
    found.set(text, candidateOf(text, sentence, signals));
  }
  return [...found.values()];
}

/** Whether a span has the form that the question calls for, and says something that the question doesn't. */
function couldAnswer({ form, text: asked, allTerms }: Question, terms: string[], words: Word[]): boolean {
  if (form === 'choice')
    return optionsOf(asked).filter((option) => option.some((term) => terms.includes(term))).length === 1;
  // A day on the calendar is no count, age or length of time.
  const undated =
    form === 'amount' || form === 'duration'
      ? words.filter((word) => !(is(word, 'DATE') && /\d{4}/.test(word.word)))
      : words;
  if (form in SHAPES) return hasShape(form, undated.map((word) => word.text).join(' '));
  return terms.some((term) => !allTerms.has(term) && term !== 'user');
}

/** The terms on each side of "or" that tell the two apart. */
function optionsOf(question: string): string[][] {
  const [before = [], after = []] = question.split(/ or (?!.* or )/i).map(termsOf);
  const first = before.slice(-Math.max(1, Math.min(2, after.length)));
  return [
    first.filter((term) => !after.includes(term)),
    after.slice(0, 2).filter((term) => !before.includes(term)),
  ];
}

const TIMELY = ['date', 'time', 'duration', 'frequency'];

/**
 * The tokens of a span as a person would give them: no path, number or phrase cut in two, and no words that only
 * repeat the question or say when.
 */
function tidySpan(
  question: Question,
  tokens: Word[],
  { start: from, end: to }: Range,
  known: Set<string>,
): Word[] {
  let first = until(tokens, ({ end }) => end > from);
  let last = until(tokens, ({ start }) => start >= to, first);
  if (question.form === 'where' && says(tokens[first], 'in at to')) first++;
  if (question.form === 'frequency' && says(tokens[first - 1], 'every each')) first--;
  const goesOn = (): boolean =>
    is(tokens[last - 1], 'ADJ', 'POSS', 'OF', 'DET')
      ? is(tokens[last], 'ADJ') || isNominal(tokens[last])
      : is(tokens[last - 1], 'NOUN') && is(tokens[last], 'NOUN');
  while (last > first && goesOn()) last++;

  const span = sideOfChange(question, tokens, first, last);
  const dated = TIMELY.includes(question.form)
    ? -1
    : span.findIndex((token, index) => index > 0 && is(token, 'DATE'));
  const undated = dated > 0 && until(span, isNominal, dated) === span.length ? span.slice(0, dated) : span;
  const rest =
    question.form === 'choice'
      ? undated
      : withoutPredicate(question, undated.slice(restated(undated, known)));
  const isLoose = (token: Token): boolean => is(token, 'CONJ', 'PUNCT') && !/[%$£€)]/.test(token.word);
  const end = rest.findLastIndex(
    (token, index) =>
      (!isLoose(token) && !is(token, 'PREP', 'DET', 'SUB')) ||
      (says(token, 'up down out off') && is(rest[index - 1], 'VERB')),
  );
  return rest.slice(
    until(rest, (token) => !isLoose(token)),
    end + 1,
  );
}

/** Of "switched from coffee to tea", the present wants only "tea", and the past before it only "coffee". */
function sideOfChange({ outlook }: Question, tokens: Word[], first: number, last: number): Word[] {
  const from = tokens.findIndex((token) => says(token, 'from'));
  const to = until(tokens, (token) => says(token, 'to'), from + 1);
  const changes = tokens
    .slice(0, Math.max(0, from))
    .some((token) => is(token, 'VERB') && CHANGING.has(baseOf(token.word)));
  if (!changes || outlook === 'past' || to === tokens.length) return tokens.slice(first, last);
  if (outlook === 'present') return tokens.slice(last > from ? Math.max(first, to + 1) : first, last);
  return first < to && to < last - 1
    ? tokens.slice(Math.max(first, from + 1), to)
    : tokens.slice(first, last);
}

/** How many tokens say the question again before its answer begins: "The docs are" in "The docs are at /help". */
function restated(span: Word[], known: Set<string>): number {
  const news = until(span, (word) => is(word, 'NOT') || word.terms.some((term) => !known.has(term)));
  const verb = span.slice(0, news).findLastIndex((token) => is(token, 'VERB', 'AUX'));
  return verb < 0 || is(span[news], 'NOT') ? 0 : until(span, (token) => !is(token, 'PREP'), verb + 1);
}

/** Cuts "Ana went to Lisbon" down to "Ana", when the question is who went. */
function withoutPredicate({ form, text }: Question, span: Word[]): Word[] {
  const [, verb] = /^who (\p{L}+)/iu.exec(text) ?? [];
  const place = span.findIndex((token) => token.word === verb?.toLowerCase());
  return form === 'who' && place > 0 ? span.slice(0, place) : span;
}
