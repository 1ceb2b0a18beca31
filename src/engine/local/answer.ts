import { isForeign } from '../../english/language.js';
import { needsReader } from '../../english/question-form.js';
import { abstention } from '../abstention.js';
import type { OutputOf } from '../operations.js';
import { bestFirst, type Candidate, candidateOf } from './answering/candidates/candidate.js';
import { dateCandidates } from './answering/candidates/date-candidates.js';
import { sentenceCandidates } from './answering/candidates/sentence-candidates.js';
import { spanCandidates } from './answering/candidates/span-candidates.js';
import { verdictCandidates } from './answering/candidates/verdict-candidates.js';
import { listOf } from './answering/choice/list-of.js';
import { objectionTo } from './answering/choice/objection-to.js';
import { replyOf } from './answering/choice/reply-of.js';
import { withRecency } from './answering/choice/with-recency.js';
import { type Sentence, weighSentences } from './answering/evidence/weigh-sentences.js';
import { type Question, readQuestion } from './answering/read-question.js';
import type { LocalOperation } from './local-operation.js';

const UNSAID = 'What was recalled does not say.';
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
  if (!needsReader(asked)) return conclude(question, dateCandidates(question, sentences), sentences);

  const { model: reader, notice } = await encoders.reader(options);
  const candidates = reader
    ? await spanCandidates(reader, question, sentences)
    : sentenceCandidates(question, sentences);
  return { ...conclude(question, candidates, sentences), ...(notice && { notices: [notice] }) };
};

function conclude(question: Question, found: Candidate[], sentences: Sentence[]): OutputOf<'answer'> {
  const candidates = bestFirst(withRecency(question, found));
  const [best, ...others] = question.wantsSeveral ? listOf(candidates) : candidates.slice(0, 1);
  if (!best) return abstention(UNSAID);
  const objection = objectionTo(question, best, sentences);
  if (objection) return abstention(objection);
  const sound = others.filter((other) => !objectionTo(question, other, sentences));
  return replyOf([best, ...sound], candidates);
}
