import type { Embedder, Reader } from '../../models/encoder-interfaces.js';
import { abstention } from '../abstention.js';
import type { OutputOf } from '../operations.js';
import { dateCandidates, withDatesResolved } from './answering/answer-when.js';
import { answerWhether } from './answering/answer-whether.js';
import { bestFirst, type Candidate, candidateOf, withRecency } from './answering/candidate.js';
import { consensus, several } from './answering/choose-spans.js';
import { isAboutAnother, isUnstated } from './answering/doubts.js';
import { withFit } from './answering/kind-fit.js';
import { needsReader } from './answering/needs.js';
import { objectionTo } from './answering/objections.js';
import { hasShape, readCandidates } from './answering/read-candidates.js';
import { type Question, readQuestion } from './answering/read-question.js';
import { replyOf } from './answering/reply.js';
import { type Sentence, weighSentences } from './answering/weigh-sentences.js';
import type { LocalOperation } from './local-operation.js';
import { isForeign } from './reading/language.js';

const UNSAID = 'What was recalled does not say.';
const ENGLISH_ONLY =
  'The local engine reads only English, so this is the sentence that matches best. A language model can answer.';

/** Weighs each recalled sentence, finds the words in them that could answer, and checks the best of those. */
export const answer: LocalOperation<'answer'> = async (
  { question: asked, memories, asker, today },
  { encoders },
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
    const verdicts = answerWhether(question, sentences);
    return verdicts[0] ? replyOf([verdicts[0]], verdicts) : abstention(UNSAID);
  }
  if (!needsReader(asked)) return conclude(question, dateCandidates(question, sentences), sentences);

  const { model: reader, notice } = await encoders.reader();
  const candidates = reader
    ? await spansOf(question, sentences, reader, (await encoders.embedder()).model)
    : wholeSentences(question, sentences);
  return { ...conclude(question, candidates, sentences), ...(notice && { notices: [notice] }) };
};

async function spansOf(
  question: Question,
  sentences: Sentence[],
  reader: Reader,
  embedder: Embedder | undefined,
): Promise<Candidate[]> {
  const spans = await readCandidates(reader, question, sentences);
  const isTimely = question.form === 'date' || question.form === 'time';
  return isTimely
    ? spans.map((span) => withDatesResolved(question, span))
    : withFit(embedder, question, spans);
}

function wholeSentences(question: Question, sentences: Sentence[]): Candidate[] {
  return sentences
    .filter(({ text }) => hasShape(question.form, text))
    .map((sentence) =>
      candidateOf(sentence.text, sentence, {
        doubt:
          isUnstated(sentence.text, sentence.text.length) ||
          isAboutAnother(question, sentence.text, sentence.text.length),
      }),
    );
}

function conclude(question: Question, found: Candidate[], sentences: Sentence[]): OutputOf<'answer'> {
  const candidates = bestFirst(withRecency(question, found));
  const [best, ...others] = question.wantsSeveral ? several(candidates) : [consensus(candidates)];
  if (!best) return abstention(UNSAID);
  const objection = objectionTo(question, best, sentences);
  if (objection) return abstention(objection);
  const sound = others.flatMap((other) => (other && !objectionTo(question, other, sentences) ? other : []));
  return replyOf([best, ...sound], candidates);
}
