import type { ExtractedMemory, Turn } from '../../engine/operations.js';
import { groupBy } from '../../memory/group-by.js';
import type { Span } from '../../memory/records/candidate.js';
import type { Episode } from '../../memory/records/episode.js';
import { UNNAMED_USER } from '../../memory/vocabulary.js';
import { enrichDraft } from './enrich-draft.js';
import type { Extraction, Extractor } from './extractor.js';

/** Extracts with EXTRACT, then completes each memory with CLASSIFY, ENTITIES and TEMPORAL. */
export const chainedExtractor: Extractor = async (workspace, batch, signal) => {
  const { operations } = workspace.engine;
  const extraction: Extraction = { candidates: [], rejected: [], notices: [] };
  const context = groupBy(batch.context, ({ conversation }) => conversation);

  for (const [conversation, fresh] of groupBy(batch.episodes, ({ conversation }) => conversation)) {
    const earlier = context.get(conversation) ?? [];
    const episodes = [...earlier, ...fresh];
    const turns = episodes.map((episode, index) => toTurn(episode, index < earlier.length));
    const { memories, notices = [] } = await operations.extract({ turns }, { signal });
    extraction.notices.push(...notices);

    const bare: ExtractedMemory[] = [];
    for (const memory of memories) {
      const { statement, sources } = memory;
      if (statement && sources) {
        const draft = await enrichDraft(operations, statement, signal);
        extraction.candidates.push({ producer: 'extractor', draft, evidence: cite(sources, episodes) });
      } else bare.push(memory);
    }
    if (bare.length === 0) continue;
    const { checkBareClaims } = await import('./check-bare-claims.js');
    const checked = await checkBareClaims(workspace, { episodes: fresh, context: earlier }, bare, signal);
    extraction.candidates.push(...checked.candidates);
    extraction.rejected.push(...checked.rejected);
  }
  return extraction;
};

function toTurn({ speaker, role, text, origin, at }: Episode, contextOnly: boolean): Turn {
  const spokenBy = origin === 'import' && role !== 'user' ? 'model' : origin;
  return {
    speaker: speaker ?? (role === 'user' ? UNNAMED_USER : role),
    text,
    origin: spokenBy,
    at: at ?? undefined,
    contextOnly,
  };
}

function cite(sources: NonNullable<ExtractedMemory['sources']>, episodes: Episode[]): Span[] {
  return sources.flatMap(({ turn, start, end }, index) => {
    const episode = episodes[turn];
    return episode ? [{ episodeId: episode.id, start, end, context: index > 0 }] : [];
  });
}
