import { loadRegistry } from '../../ledger/predicates.js';
import { groupBy } from '../../memory/collections.js';
import type { NewCandidate } from '../../memory/records/candidate.js';
import type { Episode } from '../../memory/records/episode.js';
import type { Registry } from '../../memory/records/predicate.js';
import { isFromCodingAgent } from '../../memory/rules/trust.js';
import { withWholeMarks } from '../../memory/text/secrets.js';
import { GLOBAL_SCOPE, UNNAMED_USER } from '../../memory/vocabulary.js';
import type { Batch, ExtractedMemory, Extraction, Turn } from '../../roles.js';
import type { Workspace } from '../../workspace.js';

type ReadTurns = (input: {
  turns: Turn[];
  registry: Registry;
}) => Promise<{ memories: ExtractedMemory[]; notices: string[]; unread: Set<number> }>;

/** A batch's conversations, each with its episodes as turns, those read earlier first. */
export function conversationsOf(batch: Batch): (Batch & { turns: Turn[] })[] {
  const earlier = groupBy(batch.context, ({ conversation }) => conversation);
  return [...groupBy(batch.episodes, ({ conversation }) => conversation)].map(([conversation, episodes]) => {
    const context = earlier.get(conversation) ?? [];
    const turns = [...context, ...episodes].map((episode, index) => toTurn(episode, index < context.length));
    return { episodes, context, turns };
  });
}

/** Makes candidates of what the selector keeps. It reports each one's span, so no evidence has to be searched for. */
export async function extractLocally(
  workspace: Workspace,
  batch: Batch,
  read: ReadTurns,
): Promise<Extraction> {
  const registry = await loadRegistry(workspace);
  const conversations = conversationsOf(batch);
  const results = await Promise.all(conversations.map(({ turns }) => read({ turns, registry })));
  const candidates = conversations.flatMap(({ context, episodes }, index) => {
    const all = [...context, ...episodes];
    return (results[index]?.memories ?? []).flatMap(({ statement: draft, sources = [] }) => {
      const evidence = sources.map(({ turn, ...range }, place) => {
        const { id, text } = all[turn] as Episode;
        return { episodeId: id, ...withWholeMarks(text, range), context: place > 0 };
      });
      return draft ? { producer: 'extractor' as const, draft, evidence } : [];
    });
  });
  const unread = conversations.flatMap(({ context, episodes }, index) =>
    episodes.filter((_, place) => results[index]?.unread.has(context.length + place)).map(({ id }) => id),
  );
  return { candidates, rejected: [], notices: results.flatMap(({ notices }) => notices), unread };
}

function toTurn(episode: Episode, contextOnly: boolean): Turn & { reportsWork: boolean } {
  const { speaker, role, text, origin, at, scope, metadata } = episode;
  const spokenBy = origin === 'import' && role !== 'user' ? 'model' : origin;
  return {
    speaker: speaker ?? (role === 'user' ? UNNAMED_USER : role),
    text,
    origin: spokenBy,
    at: at ?? undefined,
    contextOnly,
    // An agent's findings are kept only in a project's scope, since global ones would show in every project.
    reportsWork: role === 'assistant' && scope !== GLOBAL_SCOPE && isFromCodingAgent(metadata),
  };
}

/** Joins what was found in a batch, with the candidates in the order in which they were said. */
export function joinExtractions(
  episodes: Episode[],
  parts: (Omit<Extraction, 'notices'> & Partial<Extraction>)[],
): Extraction {
  const order = new Map(episodes.map(({ id }, index) => [id, index]));
  const turn = ({ evidence: [span] }: NewCandidate): number => order.get(span?.episodeId ?? '') ?? 0;
  const offset = ({ evidence: [span] }: NewCandidate): number => span?.start ?? 0;
  return {
    candidates: parts
      .flatMap(({ candidates }) => candidates)
      .sort((a, b) => turn(a) - turn(b) || offset(a) - offset(b)),
    rejected: parts.flatMap(({ rejected }) => rejected),
    notices: parts.flatMap(({ notices = [] }) => notices),
  };
}
