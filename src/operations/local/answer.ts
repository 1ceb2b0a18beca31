import type { Reader } from '../../models/encoder-interfaces.js';
import { abstention } from '../abstention.js';
import { answerWhen } from './answering/answer-when.js';
import { answerWhether } from './answering/answer-whether.js';
import { consensus, several } from './answering/choose-spans.js';
import { objectionTo } from './answering/objections.js';
import { readCandidates } from './answering/read-candidates.js';
import { type Question, readQuestion } from './answering/read-question.js';
import { type Sentence, weighSentences } from './answering/weigh-sentences.js';
import type { LocalOperation } from './local-operation.js';

export const answer: LocalOperation<'answer'> = async (
  { question: asked, memories, asker, today },
  { encoders },
) => {
  const speakers = [...new Set(memories.flatMap(({ speaker }) => speaker ?? []))];
  const question = readQuestion(asked, { speakers, asker, today });
  const sentences = weighSentences(question, memories);
  if (sentences.length === 0) return abstention('Nothing relevant was recalled.', 0);

  const { model, notice } = await encoders.reader();
  const notices = notice ? [notice] : [];
  const parts = (await partsOf(question, sentences, model)).flatMap((part) => part ?? []);
  const [best] = parts;
  if (!best) return { ...abstention('What was recalled does not say.', 0), notices };
  const objection = objectionTo(question, best.sentence, sentences);
  if (objection) return { ...abstention(objection, 0), notices };
  return {
    rationale: 'Taken from the words that best match the question.',
    answer: parts.map(({ text }) => text).join(', '),
    citations: [...new Set(parts.map(({ sentence }) => sentence.item.id))],
    confidence: best.sentence.coverage,
    abstain: false,
    notices,
  };
};

async function partsOf(
  question: Question,
  sentences: Sentence[],
  reader: Reader | undefined,
): Promise<({ text: string; sentence: Sentence } | undefined)[]> {
  if (question.form === 'yes-no') return [answerWhether(question, sentences)];
  if (question.form === 'date') return [answerWhen(question, sentences)];
  if (!reader) return sentences.slice(0, 1).map((sentence) => ({ text: sentence.text, sentence }));
  const candidates = await readCandidates(reader, question, sentences);
  return question.wantsSeveral ? several(candidates) : [consensus(candidates)];
}
