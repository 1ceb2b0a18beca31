import type { ChatMessage } from '../data/chat.js';

const SATURATION = 1.5;
const LENGTH_EFFECT = 0.75;

function words(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Textbook BM25 over lower-case words, with no stemming and no stop list. It shares no code with Sediment. */
export function plainBm25(messages: ChatMessage[]): (query: string, limit: number) => string[] {
  const documents = messages.map(({ name, role, content }) => words(`${name ?? role}: ${content}`));
  const meanLength = documents.reduce((sum, { length }) => sum + length, 0) / documents.length;
  const postings = new Map<string, Map<number, number>>();
  documents.forEach((document, index) => {
    for (const word of document) {
      const counts = postings.get(word) ?? new Map<number, number>();
      postings.set(word, counts.set(index, (counts.get(index) ?? 0) + 1));
    }
  });

  return (query, limit) => {
    const scores = new Map<number, number>();
    for (const word of new Set(words(query))) {
      const counts = postings.get(word) ?? new Map<number, number>();
      const rarity = Math.log(1 + (documents.length - counts.size + 0.5) / (counts.size + 0.5));
      for (const [index, count] of counts) {
        const length = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * (documents[index]?.length ?? 0)) / meanLength;
        scores.set(index, (scores.get(index) ?? 0) + (rarity * count) / (count + SATURATION * length));
      }
    }
    const ranked = [...scores].sort((a, b) => b[1] - a[1]).slice(0, limit);
    return ranked.map(([index]) => (messages[index] as ChatMessage).id);
  };
}
