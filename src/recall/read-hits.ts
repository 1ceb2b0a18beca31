import { type RawBuilder, sql } from 'kysely';
import { type Binding, canSee, nowMs, writeScope } from '../ledger/binding.js';
import { agentWrites, unacceptedAmong } from '../ledger/candidates.js';
import { evidenceWithSources } from '../ledger/citations.js';
import { toEpisode } from '../ledger/episodes/read-episodes.js';
import { heldCandidates, notShadowedBy, questionedBy, toMemory } from '../ledger/memories.js';
import {
  conflictingIds,
  isCurrent,
  type MemoryRecord,
  type MemoryRows,
  toChange,
  toRecord,
  type View,
} from '../ledger/records.js';
import { groupBy } from '../memory/collections.js';
import type { Episode } from '../memory/records/episode.js';
import type { Memory } from '../memory/records/memory.js';
import { DAY_MS } from '../memory/time.js';
import { GLOBAL_SCOPE } from '../memory/vocabulary.js';
import { parseRows } from '../storage/dialect.js';
import { preparedQuery } from '../storage/prepared-query.js';
import type { SignalRow, Tables } from '../storage/tables.js';
import type { Stretch } from './passages.js';
import type { CitedSpan } from './rank.js';

/** A value seldom has more successors than this, and a longer chain is reached by its own match. */
const LONGEST_CHAIN = 8;

/** Some memories as they stand for one reader at one time, with the values that replaced them. */
export class Standings {
  readonly #memories: Map<string, Memory>;
  readonly #holding: Set<string>;

  constructor(memories: Memory[], holding: Memory[]) {
    this.#memories = new Map(memories.map((memory) => [memory.id, memory]));
    this.#holding = new Set(holding.map(({ id }) => id));
  }

  get(id: string): Memory | undefined {
    return this.#memories.get(id);
  }

  /** Current, and not shadowed by a value of the reader's own scope. */
  holds({ id }: Memory): boolean {
    return this.#holding.has(id);
  }

  /** Whether what an episode says of this memory still holds. A correction leaves the old words behind. */
  upholds(memory: Memory, episodeId: string): boolean {
    return this.holds(memory) && memory.evidence.some((evidence) => evidence.episodeId === episodeId);
  }

  /**
   * Whether an episode's words for this memory would mislead a reader now. "I signed up yesterday" stays true after
   * "I quit", so a past event is outdated only by a retraction, a correction, or another account on the same day.
   */
  outdates(memory: Memory, episodeId: string): boolean {
    if (this.upholds(memory, episodeId)) return false;
    const { kind, state, predicate, precision, validFrom, supersededBy, evidence } = memory;
    if (kind !== 'event' || state !== 'active' || predicate !== null || precision === null) return true;
    const said = evidence.find((quote) => quote.episodeId === episodeId)?.at;
    const replaced = this.get(supersededBy ?? '')?.evidence[0]?.at;
    return !(isDayOrMoreAfter(said, validFrom) && isDayOrMoreAfter(replaced, said));
  }

  /** The memory itself if it holds, or else the value that holds in its place. */
  present(memory: Memory): Memory | undefined {
    let value: Memory | undefined = memory;
    for (let step = 0; value && !this.holds(value); step++) {
      value = step < LONGEST_CHAIN ? this.get(value.supersededBy ?? '') : undefined;
    }
    return value;
  }
}

function isDayOrMoreAfter(later: string | null | undefined, earlier: string | null | undefined): boolean {
  return Date.parse(later ?? '') - Date.parse(earlier ?? '') >= DAY_MS;
}

/** When a successor or an opponent is read, up to this many memories linked to it are read too, to save statements. */
const MOST_READ_AHEAD = 32;

interface HitRecords {
  /** Those that the binding may see, in the order of their ids. */
  episodes: Episode[];
  /** The words of those episodes that memories cite. */
  citations: CitedSpan[];
  /** The episodes that an agent wrote explicitly, and of which something waits or was refused. */
  unaccepted: Set<string>;
  standings: Standings;
}

/**
 * Reads some episodes, the memories that cite them, and some further memories. That takes one statement,
 * and another if any of the memories has been replaced or is disputed.
 */
export async function readHits(
  binding: Binding,
  episodeIds: string[],
  memoryIds: string[],
  view: View,
): Promise<HitRecords> {
  const timed = { ...view, now: view.now ?? view.knownAt ?? nowMs(binding) };
  const rows = new HitRows(binding);
  const first = await rows.read({ episodeIds, memoryIds, linkedTo: [] });
  const citations = parseRows(first.quotes);

  const records = new Map<string, MemoryRecord>();
  let wanted = [...new Set([...citations.map(({ memoryId }) => memoryId), ...memoryIds])];
  for (let step = 0; step < LONGEST_CHAIN && wanted.length > 0; step++) {
    const missing = step === 0 ? [] : wanted.filter((id) => !rows.memories.has(id));
    if (missing.length > 0) await rows.read({ episodeIds: [], memoryIds: missing, linkedTo: missing });
    const found = wanted.flatMap((id) => toRecord(rows, id, timed) ?? []);
    for (const record of found) records.set(record.row.id, record);
    const related = found.flatMap(
      (record) => record.standing.supersededBy ?? (isCurrent(record, view) ? conflictingIds(record) : []),
    );
    wanted = [...new Set(related)].filter((id) => !records.has(id));
  }

  const isQuestioned = questionedBy(parseRows(first.held), view);
  const disputes = (id: string): boolean =>
    records.has(id) && isCurrent(records.get(id) as MemoryRecord, view);
  const memories = [...records.values()].map((record) =>
    toMemory(record, record.head, {
      view: timed,
      signals: (rows.signals.get(record.row.id) ?? []).filter(
        ({ recordedAt }) => recordedAt <= (view.knownAt ?? Infinity),
      ),
      disputedWith: conflictingIds(record).filter(disputes),
      questioned: isQuestioned(record),
    }),
  );
  const own = [...rows.memories.values()].flatMap(
    ({ id, scope }) => (scope === ownScope(binding) && toRecord(rows, id, timed)) || [],
  );
  const holding = notShadowedBy(
    own,
    memories.filter(({ current }) => current),
    view,
  );

  const byId = new Map(parseRows(first.episodes).map((row) => [row.id, row]));
  const episodes = episodeIds
    .flatMap((id) => byId.get(id) ?? [])
    .filter(({ scope }) => canSee(binding, scope))
    .map(toEpisode);
  const unaccepted = unacceptedAmong(episodes, parseRows(first.writes));
  return { episodes, citations, unaccepted, standings: new Standings(memories, holding) };
}

/** The scope whose values shadow global ones, or empty if the reader has none. */
function ownScope(binding: Binding): string {
  return writeScope(binding) === GLOBAL_SCOPE ? '' : binding.scope;
}

type Wanted = {
  episodeIds: string[];
  memoryIds: string[];
  /** The memories from which to read ahead. */
  linkedTo: string[];
};

/** The rows of the memories that have been read so far. */
class HitRows implements MemoryRows {
  readonly memories: MemoryRows['memories'] = new Map();
  readonly changes: MemoryRows['changes'] = new Map();
  readonly links: MemoryRows['links'] = new Map();
  readonly citations: MemoryRows['citations'] = new Map();
  readonly signals = new Map<string, SignalRow[]>();

  constructor(readonly binding: Binding) {}

  async read(wanted: Wanted) {
    const { database, storage, subject } = this.binding;
    const found = await hitRows(database, storage.search.planning, {
      ...wanted,
      subject,
      scope: ownScope(this.binding),
    });
    const tables = found[0] as (typeof found)[number];
    const keep = <Row>(kept: Map<string, Row[]>, rows: Row[], idOf: (row: Row) => string): void => {
      for (const [id, group] of groupBy(rows, idOf)) kept.set(id, group);
    };
    for (const row of parseRows(tables.memories))
      if (canSee(this.binding, row.scope)) this.memories.set(row.id, row);
    const changes = parseRows(tables.changes).sort((a, b) => a.number - b.number);
    keep(this.changes, changes.map(toChange), ({ memoryId }) => memoryId);
    keep(this.links, parseRows(tables.links), ({ fromId }) => fromId);
    keep(this.citations, parseRows(tables.citations), ({ memoryId }) => memoryId);
    keep(this.signals, parseRows(tables.signals), ({ memoryId }) => memoryId);
    return tables;
  }
}

// biome-ignore format: a line for each table
const COLUMNS = {
  episodes: ['subject', 'id', 'scope', 'conversation', 'position', 'externalId', 'role', 'speaker', 'origin', 'text', 'at',
    'saidAt', 'timeStated', 'sharePersonal', 'metadata', 'recordedAt', 'withdrawnAt'],
  memories: ['subject', 'id', 'scope', 'changeId', 'kind', 'state', 'claimKey', 'attributeKey', 'currentUntil', 'latestAt',
    'disputed', 'stale', 'knownFrom', 'heldFrom', 'timelineAt', 'awaitsUpkeep'],
  changes: ['subject', 'id', 'memoryId', 'number', 'groundedFrom', 'state', 'statement', 'changeReason', 'candidateId',
    'basis', 'derivedFrom', 'recordedAt'],
  evidence: ['evidence.subject', 'memoryId', 'changeNumber', 'episodeId', 'spanStart', 'spanEnd', 'quote', 'candidateId',
    'evidence.role', 'validStart', 'validEnd', 'evidence.recordedAt'],
  links: ['subject', 'fromId', 'type', 'toId', 'recordedAt'],
  signals: ['subject', 'memoryId', 'id', 'type', 'recordedAt'],
} as const;

/** One row, with a JSON array for each table. */
const hitRows = preparedQuery((database, given: Wanted & { subject: string; scope: string }, dialect) => {
  const { subject, scope } = given;
  const { jsonRows, listed } = dialect;
  const among = (column: string, ids: RawBuilder<unknown>) => dialect.isAmong(sql.ref(column), ids);
  const rowsOf = <Table extends Exclude<keyof typeof COLUMNS, 'evidence'>>(
    table: Table,
    column: keyof Tables[Table] & string,
    ids: RawBuilder<unknown>,
  ) => {
    // Kysely can't work out the rows of a table that is a type parameter.
    const query = database.selectFrom(table as 'links').select(COLUMNS[table as 'links']);
    return jsonRows(
      query.where('subject', '=', subject).where(among(column, ids)).$castTo<Tables[Table]>(),
    ).as(table);
  };
  const episodeIds = listed(given.episodeIds);
  const wanted = sql`(select id from wanted)`;
  const quotes = database
    .selectFrom('evidence')
    .where('subject', '=', subject)
    .where(among('episodeId', episodeIds))
    .where('role', '!=', 'context');
  const competing = sql`subject = ${subject} and type in ('supersedes', 'contradicts')`;

  return (
    database
      .withRecursive(
        'linked(id)',
        () => sql`(
      select to_id from links where ${competing} and ${among('fromId', listed(given.linkedTo))}
      union select to_id from linked cross join links where ${competing} and from_id = linked.id)`,
      )
      .with(
        'found(id)',
        () => sql`(
      select value from ${listed(given.memoryIds)} as given
      union select memory_id from ${quotes.select('memoryId')} as cited
      union select id from (select id from linked limit ${sql.lit(MOST_READ_AHEAD)}) as ahead)`,
      )
      // With them, the values of the reader's own scope that may shadow them.
      .with(
        'wanted(id)',
        () => sql`(
      select id from found
      union select id from memories where ${scope} != '' and subject = ${subject} and scope = ${scope} and ${among(
        'attributeKey',
        sql`(select attribute_key from memories where subject = ${subject} and ${among('id', sql`(select id from found)`)} and scope != ${scope})`,
      )})`,
      )
      .selectNoFrom([
        rowsOf('episodes', 'id', episodeIds),
        jsonRows(quotes.select(['memoryId', 'episodeId', 'spanStart', 'spanEnd'])).as('quotes'),
        jsonRows(agentWrites(database, subject, among('span.episodeId', episodeIds))).as('writes'),
        rowsOf('memories', 'id', wanted),
        rowsOf('changes', 'memoryId', wanted),
        rowsOf('links', 'fromId', wanted),
        rowsOf('signals', 'memoryId', wanted),
        jsonRows(
          evidenceWithSources(database, subject)
            .select(COLUMNS.evidence)
            // A value's standing depends on when its rivals were said.
            .where(
              among(
                'memoryId',
                sql`(select id from wanted
            union select to_id from links where subject = ${subject} and type = 'supersedes' and ${among('fromId', wanted)})`,
              ),
            ),
        ).as('citations'),
        jsonRows(heldCandidates(database, subject).where(sql<boolean>`exists ${wanted}`)).as('held'),
      ])
  );
});

/** Words of an episode that no longer hold. */
export interface OutdatedSpan extends Stretch {
  /** A later value replaced them, or their matter was settled. Otherwise they were retracted or corrected. */
  wasTrue: boolean;
  memory: Memory;
}

export async function readOutdatedSpans(
  binding: Binding,
  episodeIds: string[],
  view: View,
): Promise<Map<string, OutdatedSpan[]>> {
  if (episodeIds.length === 0) return new Map();
  const { citations: quoted, standings } = await readHits(binding, [...new Set(episodeIds)], [], view);
  const outdatedSpans = quoted.flatMap(({ memoryId, episodeId, spanStart: start, spanEnd: end }) => {
    const memory = standings.get(memoryId);
    if (!memory || !standings.outdates(memory, episodeId)) return [];
    const wasTrue =
      memory.state !== 'retracted' && memory.evidence.some((evidence) => evidence.episodeId === episodeId);
    return [{ episodeId, start, end, wasTrue, memory }];
  });
  return groupBy(outdatedSpans, ({ episodeId }) => episodeId);
}
