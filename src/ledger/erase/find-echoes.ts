import { sentenceRanges } from '../../memory/text/spans.js';
import { ALL_SCOPES } from '../../memory/vocabulary.js';
import { type Entry, Trait } from '../../storage/search/entry.js';
import type { Shelf } from '../../storage/search/shelf.js';
import { topicTerms } from '../../storage/search/words.js';
import { loadEpisodeRows } from '../episodes/read-episodes.js';
import type { QuotedSpan } from './erase-memories.js';
import type { Passage, Sweep } from './sweep.js';

/** A reply this close to the erased words is likely to be about them. */
const REPLY_TURNS = 2;

/** How much of an erased sentence's weight an echo holds: in a reply, and anywhere else. */
const SHARE = { reply: 0.4, elsewhere: 0.6 };

/** Away from the erased words, one word in common is chance. */
const FEWEST_TERMS_ELSEWHERE = 2;

/** Each sentence costs a search, while the subject's writers wait. */
const MOST_SENTENCES = 2_000;

export interface Echo {
  id: string;
  text: string;
  /** Its sentences that have any of the erased words. */
  spans: QuotedSpan[];
}

interface Sentence extends Omit<Passage, 'text'> {
  /** Each term's inverse document frequency. */
  weights: Map<string, number>;
}

/**
 * The messages of assistants and tools that retell what a sweep has erased. No memory cites them, so only their
 * words tell. A person's own message is never an echo. `shelf` is the index from before the sweep.
 */
export async function findEchoes(sweep: Sweep, shelf: Shelf): Promise<{ echoes: Echo[]; notices: string[] }> {
  const { binding, reach, passages, episodes } = sweep;
  const postings = new Map<string, Entry[]>();
  const holding = (term: string): Entry[] => {
    const entries = postings.get(term) ?? [];
    if (!postings.has(term)) shelf.forEachMatch(term, (index) => entries.push(shelf.entries[index] as Entry));
    postings.set(term, entries);
    return entries;
  };
  const mayEcho = ({ id, scope, traits }: Entry): boolean =>
    !(traits & Trait.byPerson) && !episodes.has(id) && (reach === ALL_SCOPES || scope === reach);

  const erased = passages.flatMap(({ text, ...place }) =>
    sentenceRanges(text).map(({ start, end }) => ({ ...place, text: text.slice(start, end) })),
  );
  const suspects = new Map<string, Sentence[]>();
  for (const { text, ...place } of erased.slice(0, MOST_SENTENCES)) {
    const weightOf = (term: string): number => Math.log(1 + shelf.count / (1 + holding(term).length));
    const sentence = { ...place, weights: new Map(topicTerms(text).map((term) => [term, weightOf(term)])) };
    const shared = new Map<Entry, string[]>();
    for (const term of sentence.weights.keys()) {
      for (const entry of holding(term).filter(mayEcho))
        shared.set(entry, [...(shared.get(entry) ?? []), term]);
    }
    for (const [entry, terms] of shared) {
      if (!retells(terms, entry, sentence)) continue;
      suspects.set(entry.id, [...(suspects.get(entry.id) ?? []), sentence]);
    }
  }

  const echoes = (await loadEpisodeRows(binding, [...suspects.keys()].sort())).flatMap((episode): Echo[] => {
    const { id, text } = episode;
    const own = sentenceRanges(text).map(({ start, end }) => ({
      span: { episodeId: id, spanStart: start, spanEnd: end },
      terms: topicTerms(text.slice(start, end)),
    }));
    // A long message has many words by chance, so they must meet in one of its sentences.
    const retold = (suspects.get(id) ?? []).filter((sentence) =>
      own.some(({ terms }) => retells(terms, episode, sentence)),
    );
    const echoing = own.filter(({ terms }) =>
      terms.some((term) => retold.some(({ weights }) => weights.has(term))),
    );
    return echoing.length > 0 ? [{ id, text, spans: echoing.map(({ span }) => span) }] : [];
  });
  const notices =
    erased.length > MOST_SENTENCES
      ? [
          `Echoes were looked for of the first ${MOST_SENTENCES} of ${erased.length} sentences. Erase in smaller parts to find all.`,
        ]
      : [];
  return { echoes, notices };
}

function retells(terms: string[], place: Omit<Passage, 'text'>, sentence: Sentence): boolean {
  const { conversation, position, weights } = sentence;
  const shared = [...new Set(terms)].flatMap((term) => weights.get(term) ?? []);
  const share = sum(shared) / sum([...weights.values()]);
  const distance = place.position - position;
  if (place.conversation === conversation && distance > 0 && distance <= REPLY_TURNS)
    return share >= SHARE.reply;
  return shared.length >= FEWEST_TERMS_ELSEWHERE && share >= SHARE.elsewhere;
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
