import type { Offer } from './offers.js';

/** Of a memory and its evidence, only the one that comes first stays, and it stays once. */
export function withoutRepeats(offers: Offer[]): Offer[] {
  const memories = new Set<string>();
  const quoted = new Set<string>();
  const shown = new Set<string>();
  return offers
    .flatMap((offer) => {
      const { memory, source } = offer;
      const episodeIds = memory?.evidence.map(({ episodeId }) => episodeId) ?? [];
      if (memory && memories.has(memory.id)) return [];
      if (memory && (!source || !episodeIds.some((id) => shown.has(id)))) {
        memories.add(memory.id);
        for (const id of episodeIds) quoted.add(id);
        return [offer];
      }
      if (!source || quoted.has(source.episode.id) || shown.has(source.episode.id)) return [];
      shown.add(source.episode.id);
      return [{ ...offer, memory: undefined }];
    })
    .filter(({ memory, source }) => memory || !quoted.has(source?.episode.id ?? ''));
}
