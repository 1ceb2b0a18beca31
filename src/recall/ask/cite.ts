import { sentenceStretches } from '../../english/prose.js';
import type { Evidence } from '../../memory/records/memory.js';
import { topicTerms } from '../../storage/search/words.js';
import type { Exhibit } from './exhibits.js';

/** The words behind the cited exhibits: a claim's latest evidence, or the sentence of a message that answers. */
export function citationsOf(cited: Exhibit[], question: string, answer: string): Evidence[] {
  const all = cited.flatMap((exhibit) =>
    (exhibit.memory ? exhibit.memory.evidence.slice(0, 1) : quoteOf(exhibit, question, answer)).map(
      (evidence) => ({ ...evidence, ...(exhibit.subject && { subject: exhibit.subject }) }),
    ),
  );
  const overlap = (a: Evidence, b: Evidence): boolean =>
    a.episodeId === b.episodeId && a.start < b.end && b.start < a.end;
  return all.filter((evidence, index) => !all.slice(0, index).some((earlier) => overlap(earlier, evidence)));
}

function quoteOf(
  { item, episode, offset }: Exhibit & { memory?: undefined },
  question: string,
  answer: string,
): Evidence[] {
  const [asked, answered] = [new Set(topicTerms(question)), new Set(topicTerms(answer))];
  const sentences = sentenceStretches(item.text).map((stretch) => {
    const terms = [...new Set(topicTerms(item.text.slice(stretch.start, stretch.end)))];
    // A word of the answer outweighs all those of the question.
    const worth = terms.reduce(
      (sum, term) => sum + (asked.has(term) ? 1 : answered.has(term) ? asked.size + 1 : 0),
      0,
    );
    return { ...stretch, worth };
  });
  const [best] = sentences.sort((a, b) => b.worth - a.worth);
  if (!best) return [];
  const [start, end] = [offset + best.start, offset + best.end];
  const { id: episodeId, externalId, conversation, speaker, at, origin, text, document } = episode;
  const quote = text.slice(start, end);
  return [
    {
      episodeId,
      externalId,
      conversation,
      quote,
      start,
      end,
      speaker,
      at,
      origin,
      context: false,
      ...(document && { document }),
    },
  ];
}
