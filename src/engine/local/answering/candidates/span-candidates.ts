import { tag } from '../../../../english/tag.js';
import { is, isNominal, type Token, tokenize } from '../../../../english/tokens.js';
import type { Reader, Span } from '../../../../models/encoder-interfaces.js';
import type { Recollection } from '../../../operations.js';
import { isDoubtful } from '../evidence/doubts.js';
import { promptOf, type Sentence } from '../evidence/weigh-sentences.js';
import { withoutGreetings } from '../evidence/without-greetings.js';
import type { Question } from '../read-question.js';
import { termsOf } from '../terms.js';
import { LIMITS } from '../weights.js';
import { type Candidate, candidateOf } from './candidate.js';
import { withDatesResolved } from './date-candidates.js';
import { hasShape, SHAPES } from './has-shape.js';
import { tidySpan } from './tidy-span.js';

/** Reads the most promising memories, and gives the spans that could answer. */
export async function spanCandidates(
  reader: Reader,
  question: Question,
  sentences: Sentence[],
): Promise<Candidate[]> {
  const items = [...new Set(sentences.map(({ item }) => item))].slice(
    0,
    question.wantsSeveral ? LIMITS.readList : LIMITS.read,
  );
  const people = [...new Set(sentences.flatMap(({ item }) => item.speaker ?? []))];
  const leads = items.map(leadOf);
  const spans = await reader.read(
    question.undated,
    items.map(({ text }, index) => leads[index] + text),
  );

  const candidates = items.flatMap((item, index) => {
    const own = sentences.filter((sentence) => sentence.item === item);
    const [lead = '', found = []] = [leads[index], spans[index]];
    const reading = found[0]?.score ?? 0;
    const label = found.find(
      ({ start, end }) => end < lead.length && lead.slice(start, end) === item.speaker,
    );
    return own.flatMap((sentence) => {
      const offset = lead.length + sentence.start;
      const said = item.speaker ? withoutGreetings(sentence.text, people) : sentence.text;
      const within = found
        .map(({ start, end, score }) => ({ start: start - offset, end: end - offset, score }))
        .filter(({ start, end }) => start >= 0 && end <= said.length && said[start] !== ' ');
      return [
        ...candidatesIn(question, sentence, within, reading),
        ...speakerOf(question, sentence, label, reading),
      ];
    });
  });
  const isTimely = question.form === 'date' || question.form === 'time';
  return isTimely ? candidates.map((one) => withDatesResolved(question, one)) : candidates;
}

/** The reader takes "Ana: I ..." to be about Ana, and does better on that than on a rewritten sentence. */
function leadOf(item: Recollection): string {
  const prompt = promptOf(item);
  return `${prompt.endsWith('?') ? `${prompt}\n` : ''}${item.speaker ? `${item.speaker}: ` : ''}`;
}

/** "Who went?" is answered by whoever said "I went". */
function speakerOf(
  question: Question,
  sentence: Sentence,
  label: Span | undefined,
  reading: number,
): Candidate[] {
  const { speaker = 'user' } = sentence.item;
  const isOpen = question.form === 'who' && question.speakers.length === 0 && !question.firstPerson;
  if (
    !isOpen ||
    !label ||
    /^(?:user|assistant|tool|system)$/.test(speaker) ||
    !/\b(?:I|my)\b/i.test(sentence.text)
  )
    return [];
  return [candidateOf(speaker, sentence, { reading, shortfall: reading - label.score, named: true })];
}

function candidatesIn(question: Question, sentence: Sentence, spans: Span[], reading: number): Candidate[] {
  if (spans.length === 0) return [];
  const tokens = tag(tokenize(sentence.text));
  const asked = new Set(termsOf(question.text));
  const found = new Map<string, Candidate>();
  for (const { start, end, score } of spans) {
    const words = tidySpan(question, tokens, start, end);
    const from = words[0]?.start ?? 0;
    const text = sentence.text.slice(from, words.at(-1)?.end ?? 0).replace(/^["“`]([^"“”`]*)["”`]$/, '$1');
    if (found.has(text) || !couldAnswer(question, text, words)) continue;
    const terms = termsOf(text);
    // A span that takes in the question's words, or a whole clause, is governed by what comes before its verb.
    const echoed = words.find((word) => termsOf(word.text).some((term) => question.terms.includes(term)));
    const verb =
      is(words[0], 'PRON', 'VERB') || /^(?:the )?user\b/i.test(text)
        ? words.find((word) => is(word, 'VERB'))
        : undefined;
    const following = tokens[tokens.indexOf(words.at(-1) as Token) + 1];
    const isThing = ['thing', 'who', 'where'].includes(question.form);
    const length = Math.log(Math.max(1, terms.length));
    const signals = {
      reading,
      shortfall: reading - score,
      echo:
        question.form !== 'choice' && terms.filter((term) => asked.has(term)).length / (terms.length || 1),
      doubt: isDoubtful(question, sentence.text, Math.max(from, echoed?.end ?? 0, verb?.end ?? 0)),
      named:
        question.wantsName &&
        words.some(
          (word) => is(word, 'NAME', 'QUOTE', 'CODE') && !termsOf(word.text).some((term) => asked.has(term)),
        ),
      bare: isThing && !words.some((word) => isNominal(word) || word.word.endsWith('ing')),
      partial: question.focus === '' && is(words.at(-1), 'NOUN') && is(following, 'NOUN'),
      length: question.wantsSeveral ? -length : length,
      explanation: question.form === 'reason' && length,
      aside: /\[[^\]]*$/.test(sentence.text.slice(0, from + 1)),
    };
    found.set(text, candidateOf(text, sentence, signals));
  }
  return [...found.values()];
}

function couldAnswer({ form, text: asked }: Question, text: string, words: Token[]): boolean {
  const terms = termsOf(text);
  if (form === 'choice')
    return optionsOf(asked).filter((option) => option.some((term) => terms.includes(term))).length === 1;
  // A day on the calendar is no count, age or length of time.
  const undated =
    form === 'amount' || form === 'duration'
      ? words.filter((word) => !(is(word, 'DATE') && /\d{4}/.test(word.word)))
      : words;
  if (form in SHAPES) return hasShape(form, undated.map((word) => word.text).join(' '));
  const known = new Set(termsOf(`${asked} user`));
  return terms.some((term) => !known.has(term));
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
