import { groupBy } from '../../memory/collections.js';
import { waitingStatuses } from '../../memory/records/review.js';
import { cutsSparing, cutText, outside, overlap, type Range } from '../../memory/text/spans.js';
import { chunks } from '../../storage/in-chunks.js';
import type { CandidateEvidenceRow, EpisodeRow, EvidenceRow } from '../../storage/tables.js';
import { waitingCandidateIds } from '../candidates.js';
import { markErased } from '../episodes/conversations.js';
import { loadEpisodeRows } from '../episodes/read-episodes.js';
import { deleteFrom, insertMissing, insertRows, selectFrom, updateTable } from '../queries.js';
import { readRecords } from '../records.js';
import { eraseEpisodes } from './erase-episodes.js';
import { type Erasure, eraseCandidates, type QuotedSpan } from './erase-memories.js';

const ERASED = '[erased]';

/** Limits how many episodes' texts are in memory at once. */
const EPISODES_PER_STEP = 200;

interface Quoted {
  episode: EpisodeRow;
  evidence: EvidenceRow[];
  drafts: CandidateEvidenceRow[];
}

/** Replaces an erased memory's spans with a placeholder, keeping the words that other memories cite. */
export async function blankSpans(erasure: Erasure, spans: QuotedSpan[]): Promise<void> {
  const spansOf = groupBy(spans, ({ episodeId }) => episodeId);
  await trimEach(erasure, [...spansOf.keys()], ERASED, async ({ episode, evidence }) => {
    const records = await readRecords(
      erasure.binding,
      evidence.map(({ memoryId }) => memoryId),
    );
    const spared = evidence.map((row) => {
      const changes = records.find((record) => record.row.id === row.memoryId)?.changes ?? [];
      return { ...rangeOf(row), claim: changes.map(({ statement }) => statement.claim).join('\n') };
    });
    return cutsSparing(episode.text, (spansOf.get(episode.id) ?? []).map(rangeOf), spared);
  });
}

/** Cuts the text of episodes down to the quotes that memories and undecided candidates cite. */
export async function keepOnlyQuotes(erasure: Erasure, episodeIds: string[]): Promise<void> {
  const waiting = new Set(
    await waitingCandidateIds(erasure.binding, {
      statuses: [...waitingStatuses],
      limit: Number.MAX_SAFE_INTEGER,
    }),
  );
  await trimEach(erasure, episodeIds, ' … ', async ({ episode, evidence, drafts }) => {
    const cited = [...evidence, ...drafts.filter(({ candidateId }) => waiting.has(candidateId))];
    const uncited = outside(episode.text, cited.map(rangeOf));
    return cited.length === 0
      ? uncited
      : uncited.filter(({ start, end }) => hasWords(episode.text.slice(start, end)));
  });
}

async function trimEach(
  erasure: Erasure,
  episodeIds: string[],
  filler: string,
  cutsOf: (quoted: Quoted) => Promise<Range[]>,
): Promise<void> {
  const emptied: string[] = [];
  for (const ids of chunks(episodeIds, EPISODES_PER_STEP)) {
    const evidence = await selectFrom(erasure.binding, 'evidence')
      .selectAll()
      .where('episodeId', 'in', ids)
      .execute();
    const drafts = await selectFrom(erasure.binding, 'candidateEvidence')
      .selectAll()
      .where('episodeId', 'in', ids)
      .execute();
    for (const episode of await loadEpisodeRows(erasure.binding, ids)) {
      const own = ({ episodeId }: QuotedSpan): boolean => episodeId === episode.id;
      const quoted = { episode, evidence: evidence.filter(own), drafts: drafts.filter(own) };
      const cuts = await cutsOf(quoted);
      const isEmptied = quoted.evidence.length === 0 && !hasWords(cutText(episode.text, cuts, '').text);
      if (isEmptied) emptied.push(episode.id);
      else if (cuts.length > 0) await trim(erasure, quoted, cuts, filler);
    }
  }
  await eraseEpisodes(erasure, emptied);
}

/** Cuts ranges from one episode, and updates the offsets of its quotes. */
async function trim(
  erasure: Erasure,
  { episode, evidence, drafts }: Quoted,
  cuts: Range[],
  filler: string,
): Promise<void> {
  const { text, move } = cutText(episode.text, cuts, filler);
  const moved = <Row extends EvidenceRow | CandidateEvidenceRow>(row: Row): Row => {
    const { start, end } = move(rangeOf(row));
    return { ...row, spanStart: start, spanEnd: end, quote: text.slice(start, end) };
  };
  const serving = new Set(evidence.map(({ candidateId }) => candidateId));
  const exposed = drafts.filter(
    (row) => !serving.has(row.candidateId) && cuts.some((cut) => overlap(cut, rangeOf(row))),
  );
  await eraseCandidates(
    erasure,
    exposed.map(({ candidateId }) => candidateId),
  );

  await updateTable(erasure.binding, 'episodes').set({ text }).where('id', '=', episode.id).execute();
  for (const table of ['evidence', 'candidateEvidence'] as const) {
    await deleteFrom(erasure.binding, table).where('episodeId', '=', episode.id).execute();
  }
  await insertMissing(erasure.binding, 'evidence', evidence.map(moved));
  const remaining = drafts.filter(({ candidateId }) => !erasure.candidates.has(candidateId));
  await insertRows(erasure.binding, 'candidateEvidence', remaining.map(moved));
  await markErased(erasure.binding, [episode], erasure.reach);
  const { conversation, position } = episode;
  erasure.passages.push({
    conversation,
    position,
    text: cutText(episode.text, outside(episode.text, cuts), ' ').text,
  });
  erasure.trimmedEpisodes.add(episode.id);
}

function rangeOf({ spanStart, spanEnd }: QuotedSpan): Range {
  return { start: spanStart, end: spanEnd };
}

function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text.replaceAll(ERASED, ''));
}
