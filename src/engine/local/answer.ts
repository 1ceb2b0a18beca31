import { isForeign } from '../../english/language.js';
import { needsReader } from '../../english/question-form.js';
import type { Reader } from '../../models/encoder-interfaces.js';
import { abstention, type InputOf } from '../operations.js';
import {
  type CandidateAnswer,
  candidateOf,
  dateCandidates,
  sentenceCandidates,
  verdictCandidates,
} from './answering/candidates.js';
import { chooseAnswer, replyOf, UNSAID, withRecency } from './answering/choose.js';
import { type Question, readQuestion } from './answering/question.js';
import { type Sentence, weighSentences } from './answering/sentences.js';
import { spanCandidates } from './answering/spans.js';
import type { LocalOperation } from './local-operation.js';

const ENGLISH_ONLY =
  'The local engine reads only English, so this is the sentence that matches best. A language model can answer.';

/** Weighs each recalled sentence, finds the words in them that could answer, and checks the best of those. */
export const answer: LocalOperation<'answer'> = async (input, { encoders, ...options }) => {
  const { question: asked } = input;
  const { question, sentences } = weighInput(input);
  const [first] = sentences;
  if (!first) return abstention('Nothing relevant was recalled.');

  if (isForeign(asked)) {
    if (first.signals.untrusted) return abstention(UNSAID);
    return { ...replyOf([candidateOf(first.text, first)], []), notices: [ENGLISH_ONLY] };
  }
  if (question.form === 'yes-no') {
    const verdicts = verdictCandidates(question, sentences);
    return verdicts[0] ? replyOf([verdicts[0]], verdicts) : abstention(UNSAID);
  }

  const { model, notice } = needsReader(asked) ? await encoders.reader(options) : {};
  const candidates = await findCandidates(question, sentences, model);
  return { ...chooseAnswer(question, candidates, sentences), ...(notice && { notices: [notice] }) };
};

export function weighInput({ question: asked, memories, asker, today }: InputOf<'answer'>) {
  const speakers = [...new Set(memories.flatMap(({ speaker }) => speaker ?? []))];
  const question = readQuestion(asked, { speakers, asker, today });
  return { question, sentences: weighSentences(question, memories) };
}

/** The dates, spans or whole sentences that could answer, best first. */
export async function findCandidates(
  question: Question,
  sentences: Sentence[],
  reader?: Reader,
): Promise<CandidateAnswer[]> {
  let found: CandidateAnswer[];
  if (!needsReader(question.text)) found = dateCandidates(question, sentences);
  else if (reader) found = await spanCandidates(reader, question, sentences);
  else found = sentenceCandidates(question, sentences);
  return withRecency(question, found).toSorted((a, b) => b.score - a.score);
}
