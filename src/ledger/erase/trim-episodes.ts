import { groupBy } from '../../memory/collections.js';
import { waitingStatuses } from '../../memory/records/review.js';
import { cutsSparing, cutText, outside, overlap, type Range } from '../../memory/text/spans.js';
import { chunks, inChunks } from '../../storage/in-chunks.js';
import type { CandidateEvidenceRow, EpisodeRow, EvidenceRow } from '../../storage/tables.js';
import { waitingCandidateIds } from '../candidates.js';
import { markErased } from '../episodes/conversations.js';
import { loadEpisodeRows } from '../episodes/read-episodes.js';
import { readRecords } from '../records.js';
import { eraseEpisodes } from './erase-episodes.js';
import { eraseCandidates, type QuotedSpan, type Sweep } from './erase-memories.js';

const ERASED = '[erased]';

/** Their whole texts are held at once. */
const EPISODES_PER_STEP = 200;

interface Quoted {
  episode: EpisodeRow;
  evidence: EvidenceRow[];
  drafts: CandidateEvidenceRow[];
}

/** Blanks an erased memory's spans, sparing the words that other memories rest on. */
export async function blankSpans(sweep: Sweep, spans: QuotedSpan[]): Promise<void> {
  const doomed = groupBy(spans, ({ episodeId }) => episodeId);
  await trimEach(sweep, [...doomed.keys()], ERASED, async ({ episode, evidence }) => {
    const records = await readRecords(
      sweep.binding,
      evidence.map(({ memoryId }) => memoryId),
    );
    const spared = evidence.map((row) => {
      const changes = records.find((record) => record.row.id === row.memoryId)?.changes ?? [];
      return { ...rangeOf(row), claim: changes.map(({ statement }) => statement.claim).join('\n') };
    });
    return cutsSparing(episode.text, (doomed.get(episode.id) ?? []).map(rangeOf), spared);
  });
}

/** Drops the text of episodes, but for the quotes that memories and undecided candidates cite. */
export async function keepOnlyQuotes(sweep: Sweep, episodeIds: string[]): Promise<void> {
  const waiting = new Set(
    await waitingCandidateIds(sweep.binding, {
      statuses: [...waitingStatuses],
      limit: Number.MAX_SAFE_INTEGER,
    }),
  );
  await trimEach(sweep, episodeIds, ' … ', async ({ episode, evidence, drafts }) => {
    const cited = [...evidence, ...drafts.filter(({ candidateId }) => waiting.has(candidateId))];
    const uncited = outside(episode.text, cited.map(rangeOf));
    return cited.length === 0
      ? uncited
      : uncited.filter(({ start, end }) => hasWords(episode.text.slice(start, end)));
  });
}

async function trimEach(
  sweep: Sweep,
  episodeIds: string[],
  filler: string,
  cutsOf: (quoted: Quoted) => Promise<Range[]>,
): Promise<void> {
  const { database, subject } = sweep.binding;
  const emptied: string[] = [];
  for (const ids of chunks(episodeIds, EPISODES_PER_STEP)) {
    const evidence = await database
      .selectFrom('evidence')
      .selectAll()
      .where('subject', '=', subject)
      .where('episodeId', 'in', ids)
      .execute();
    const drafts = await database
      .selectFrom('candidateEvidence')
      .selectAll()
      .where('subject', '=', subject)
      .where('episodeId', 'in', ids)
      .execute();
    for (const episode of await loadEpisodeRows(sweep.binding, ids)) {
      const own = ({ episodeId }: QuotedSpan): boolean => episodeId === episode.id;
      const quoted = { episode, evidence: evidence.filter(own), drafts: drafts.filter(own) };
      const cuts = await cutsOf(quoted);
      const isEmptied = quoted.evidence.length === 0 && !hasWords(cutText(episode.text, cuts, '').text);
      if (isEmptied) emptied.push(episode.id);
      else if (cuts.length > 0) await trim(sweep, quoted, cuts, filler);
    }
  }
  await eraseEpisodes(sweep, emptied);
}

/** Rewrites one episode, and moves every quote to where its words now stand. */
async function trim(
  sweep: Sweep,
  { episode, evidence, drafts }: Quoted,
  cuts: Range[],
  filler: string,
): Promise<void> {
  const { database, subject } = sweep.binding;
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
    sweep,
    exposed.map(({ candidateId }) => candidateId),
  );

  await database
    .updateTable('episodes')
    .set({ text })
    .where('subject', '=', subject)
    .where('id', '=', episode.id)
    .execute();
  for (const table of ['evidence', 'candidateEvidence'] as const) {
    await database
      .deleteFrom(table)
      .where('subject', '=', subject)
      .where('episodeId', '=', episode.id)
      .execute();
  }
  await inChunks(evidence.map(moved), (rows) =>
    database
      .insertInto('evidence')
      .values(rows)
      .onConflict((conflict) => conflict.doNothing()),
  );
  const remaining = drafts.filter(({ candidateId }) => !sweep.candidates.has(candidateId));
  await inChunks(remaining.map(moved), (rows) => database.insertInto('candidateEvidence').values(rows));
  await markErased(sweep.binding, [episode], sweep.reach);
  const { conversation, position } = episode;
  sweep.passages.push({
    conversation,
    position,
    text: cutText(episode.text, outside(episode.text, cuts), ' ').text,
  });
  sweep.trimmedEpisodes.add(episode.id);
}

function rangeOf({ spanStart, spanEnd }: QuotedSpan): Range {
  return { start: spanStart, end: spanEnd };
}

function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text.replaceAll(ERASED, ''));
}
