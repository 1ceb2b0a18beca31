import type { NewCandidate, Span } from '../../memory/candidate.js';
import type { Episode } from '../../memory/episode.js';
import { groupBy } from '../../memory/group-by.js';
import { locateSpan } from '../../memory/locate-span.js';
import { seedPredicates } from '../../memory/seed-predicates.js';
import type { Draft } from '../../memory/statement.js';
import { parseInstant } from '../../memory/time.js';
import { UNNAMED_USER } from '../../memory/vocabulary.js';
import type { ExtractedMemory, Operations, Turn } from '../../operations/operations.js';
import type { Extraction, Extractor } from './extractor.js';

/** A model's claim must share this much of its wording with a sentence to be taken as drawn from it. */
const MIN_SUPPORT = 0.3;

const STRUCTURAL = new Set(
  seedPredicates.filter(({ edge }) => edge === 'structural').map(({ name }) => name),
);

/** Extracts with EXTRACT, then completes each memory with CLASSIFY, ENTITIES and TEMPORAL. */
export const chainedExtractor: Extractor = async ({ engine: { operations } }, batch, signal) => {
  const extraction: Extraction = { candidates: [], rejected: [], notices: [] };
  const context = groupBy(batch.context, ({ conversation }) => conversation);

  for (const [conversation, fresh] of groupBy(batch.episodes, ({ conversation }) => conversation)) {
    const earlier = context.get(conversation) ?? [];
    const episodes = [...earlier, ...fresh];
    const turns = episodes.map((episode, index) => toTurn(episode, index < earlier.length));
    const { memories, notices = [] } = await operations.extract({ turns }, { signal });
    extraction.notices.push(...notices);

    for (const memory of memories) {
      const evidence = memory.sources ? cite(memory.sources, episodes) : locate(memory.content, fresh);
      const source = episodes.find(({ id }) => id === evidence[0]?.episodeId);
      if (source) extraction.candidates.push(await toCandidate(operations, memory, source, evidence, signal));
      else extraction.rejected.push({ reason: 'No message says what was extracted.' });
    }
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

/** The words that best support a claim. A person's own are preferred to an assistant's retelling of them. */
function locate(claim: string, episodes: Episode[]): Span[] {
  const found = episodes.flatMap(({ id, text, role }) => {
    const span = locateSpan(claim, text);
    return span && span.support >= MIN_SUPPORT
      ? [{ ...span, id, rank: span.support + (role === 'user' ? 0.5 : 0) }]
      : [];
  });
  const [best] = found.sort((a, b) => b.rank - a.rank);
  return best ? [{ episodeId: best.id, start: best.start, end: best.end }] : [];
}

async function toCandidate(
  operations: Operations,
  { content: text, type, statement }: ExtractedMemory,
  source: Episode,
  evidence: Span[],
  signal?: AbortSignal,
): Promise<NewCandidate> {
  const classified = await operations.classify({ text }, { signal });
  const { entities, relations } = await operations.entities({ text }, { signal });
  const draft: Draft = {
    ...(statement ?? (await analyse(text, source))),
    importance: statement?.importance ?? classified.importance,
    valence: classified.emotional_valence,
    tags: (statement?.tags ?? classified.tags).slice(0, 32),
    concepts: classified.concepts.slice(0, 32),
    mentions: statement?.mentions ?? entities.slice(0, 64),
  };
  const tie = relations.find(({ type }) => type === draft.predicate);
  if (tie && STRUCTURAL.has(tie.type)) Object.assign(draft, { kind: 'relation', objectEntity: tie.tail });
  if (type === 'episodic' && source.at && !statement) {
    const event = { id: 'f1', text };
    const dated = await operations.temporal({ today: source.at.slice(0, 10), event, known: [] }, { signal });
    const happened =
      dated.event_date && parseInstant(dated.event_date) && dated.event_date <= source.at.slice(0, 10);
    if (happened) Object.assign(draft, { validAt: dated.event_date, precision: dated.precision ?? 'day' });
  }
  return { producer: 'extractor', draft, evidence };
}

/** A model gives only the claim, so its kind and attribute are read from its grammar. */
async function analyse(claim: string, { speaker }: Episode): Promise<Draft> {
  const [{ describe }, { frameOf }] = await Promise.all([
    import('../../operations/local/meaning/describe.js'),
    import('../../operations/local/meaning/frame.js'),
  ]);
  return describe(claim, frameOf(claim, speaker ? [speaker] : []));
}
