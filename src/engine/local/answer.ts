import { isForeign } from '../../english/language.js';
import { needsReader } from '../../english/question-form.js';
import { abstention } from '../operations.js';
import {
  candidateOf,
  dateCandidates,
  sentenceCandidates,
  verdictCandidates,
} from './answering/candidates.js';
import { chooseAnswer, replyOf, UNSAID } from './answering/choose.js';
import { readQuestion } from './answering/question.js';
import { weighSentences } from './answering/sentences.js';
import { spanCandidates } from './answering/spans.js';
import type { LocalOperation } from './local-operation.js';

const ENGLISH_ONLY =
  'The local engine reads only English, so this is the sentence that matches best. A language model can answer.';

/** Weighs each recalled sentence, finds the words in them that could answer, and checks the best of those. */
export const answer: LocalOperation<'answer'> = async (
  { question: asked, memories, asker, today },
  { encoders, ...options },
) => {
  const speakers = [...new Set(memories.flatMap(({ speaker }) => speaker ?? []))];
  const question = readQuestion(asked, { speakers, asker, today });
  const sentences = weighSentences(question, memories);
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
  if (!needsReader(asked)) return chooseAnswer(question, dateCandidates(question, sentences), sentences);

  const { model: reader, notice } = await encoders.reader(options);
  const candidates = reader
    ? await spanCandidates(reader, question, sentences)
    : sentenceCandidates(question, sentences);
  return { ...chooseAnswer(question, candidates, sentences), ...(notice && { notices: [notice] }) };
};
