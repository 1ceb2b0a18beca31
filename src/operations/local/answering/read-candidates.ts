import { toMs } from '../../../memory/time.js';
import type { Reader } from '../../../models/encoder-interfaces.js';
import type { Recollection } from '../../operations.js';
import { FRAGMENTS } from '../dates/words.js';
import { NUMBER_WORDS } from '../vocabulary/grammar.js';
import { isDoubtful } from './doubts.js';
import type { Form, Question } from './read-question.js';
import { termsOf } from './terms.js';
import { type Sentence, wantsHistory } from './weigh-sentences.js';
import { WEIGHTS } from './weights.js';

/** Words that might be the answer. */
export interface Candidate {
  text: string;
  terms: string[];
  sentence: Sentence;
  /** The reader's own score. */
  reading: number;
  score: number;
}

const NUMBER = `\\d|\\b(?:${[...NUMBER_WORDS.keys()].join('|')}|thousand|million|dozen|half|once|twice|few|several|couple|second|third|fourth|fifth)\\b`;
const PERIOD =
  '\\b(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|night|week(?:end|day)?|fortnight|month|quarter|year|decade|morning|afternoon|evening)s?\\b';
const CALENDAR = `\\b(?:${FRAGMENTS.weekday}|${FRAGMENTS.month}|${FRAGMENTS.season})s?\\b`;

/** What an answer must look like, for the questions that say. */
const SHAPES: Partial<Record<Form, RegExp>> = {
  amount: new RegExp(NUMBER, 'i'),
  duration: new RegExp(`\\d|${PERIOD}|\\b(?:since|until|ages|while|forever)\\b`, 'i'),
  frequency: new RegExp(
    `${NUMBER}|${PERIOD}|${CALENDAR}|ly\\b|\\b(?:every|each|often|always|never|sometimes)\\b`,
    'i',
  ),
  time: new RegExp(`${NUMBER}|${PERIOD}|${CALENDAR}|\\b(?:noon|midday|midnight)\\b`, 'i'),
  date: new RegExp(
    `\\d|${PERIOD}|${CALENDAR}|\\b(?:noon|midday|midnight|when|whenever|after|before|during|as a)\\b`,
    'i',
  ),
};

/** Reads the most promising memories, and gives the spans that could answer, best first. */
export async function readCandidates(
  reader: Reader,
  question: Question,
  sentences: Sentence[],
): Promise<Candidate[]> {
  const items = [...new Set(sentences.map(({ item }) => item))].slice(
    0,
    question.wantsSeveral ? WEIGHTS.readList : WEIGHTS.read,
  );
  const labels = items.map(labelOf);
  const spans = await reader.read(
    question.text,
    items.map(({ text }, index) => labels[index] + text),
  );

  const candidates = items.flatMap((item, index) => {
    const own = sentences.filter((sentence) => sentence.item === item);
    const offset = labels[index]?.length ?? 0;
    return (spans[index] ?? []).flatMap(({ start, end, score }) => {
      if (end < offset) return speakerAsAnswer(question, own[0], score);
      const sentence = own.find(
        (sentence) => sentence.start <= start - offset && end - offset <= sentence.end,
      );
      return sentence
        ? candidateOf(question, sentence, start - offset - sentence.start, end - start, score)
        : [];
    });
  });
  return withRecency(question, candidates).sort((a, b) => b.score - a.score);
}

/** The reader takes "Ana: I ..." to be about Ana, and does better on that than on a rewritten sentence. */
function labelOf({ speaker }: Recollection): string {
  return speaker ? `${speaker}: ` : '';
}

function speakerAsAnswer(question: Question, sentence: Sentence | undefined, reading: number): Candidate[] {
  const text = sentence?.item.speaker;
  if (!sentence || !text || question.form !== 'who' || question.speakers.includes(text)) return [];
  if (
    /^(?:user|assistant|tool|system)$/.test(text) ||
    !/\b(?:I|my)\b/i.test(sentence.text) ||
    question.firstPerson
  )
    return [];
  return [
    { text, terms: termsOf(text), sentence, reading, score: sentence.merit + WEIGHTS.reader * reading },
  ];
}

function candidateOf(
  question: Question,
  sentence: Sentence,
  start: number,
  length: number,
  reading: number,
): Candidate[] {
  const text = wholeWords(sentence.text, start, start + length);
  const terms = termsOf(text);
  const asked = new Set(question.form === 'choice' ? [] : termsOf(question.text));
  const echoed = terms.filter((term) => asked.has(term)).length / terms.length;
  const shape = SHAPES[question.form];
  if (shape ? !shape.test(text) : terms.length === 0 || echoed === 1) return [];
  const score =
    sentence.merit +
    WEIGHTS.reader * reading -
    WEIGHTS.echo * (echoed || 0) -
    WEIGHTS.doubt * Number(isDoubtful(question, sentence.text, start));
  return [{ text, terms, sentence, reading, score }];
}

/** Widens a span so that it cuts no address, path, number or command in two, and drops the punctuation around it. */
function wholeWords(text: string, from: number, to: number): string {
  const code = [...text.matchAll(/`([^`]+)`/g)].find(
    ({ 0: all, index }) => from < index + all.length && to > index,
  );
  if (code && from >= code.index) return code[1] as string;
  const before = /[\w$£€~./@#+:-]*$/.exec(text.slice(0, from))?.[0] ?? '';
  const after = /^(?:[./@:_+#-]*\w)*[/%+#]*/.exec(text.slice(to))?.[0] ?? '';
  const words = (/^\s/.test(text.slice(from)) ? '' : before) + text.slice(from, to) + after;
  return words.replace(/^[\s,;:"“(-]+|[\s,;:.!?"”(-]+$/g, '');
}

/** Where sentences match a question about equally, they are tellings of one thing, and time decides between them. */
function withRecency(question: Question, candidates: Candidate[]): Candidate[] {
  if (question.wantsSeveral || question.dates.length > 0) return candidates;
  const best = Math.max(...candidates.map(({ sentence }) => sentence.coverage));
  const timeOf = ({ sentence }: Candidate): number | undefined =>
    sentence.coverage >= best * WEIGHTS.rival && !sentence.foreign ? toMs(sentence.item.date) : undefined;
  const times = [...new Set(candidates.flatMap((candidate) => timeOf(candidate) ?? []))].sort(
    (a, b) => a - b,
  );
  const favoured = wantsHistory(question) ? times[0] : times.at(-1);
  const weight = question.outlook === 'past' ? WEIGHTS.recency / 3 : WEIGHTS.recency;
  return candidates.map((candidate) =>
    favoured !== undefined && timeOf(candidate) === favoured
      ? { ...candidate, score: candidate.score + weight }
      : candidate,
  );
}
