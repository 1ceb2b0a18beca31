import { z } from 'zod';
import { proposalSchema, receiptSchema } from '../../memory/records/candidate.js';
import { withAnyKey } from '../../memory/records/episode.js';
import { changeRefSchema } from '../../memory/records/memory.js';
import { predicateSchema } from '../../memory/records/predicate.js';
import { statementSchema } from '../../memory/records/statement.js';
import { isoTimeSchema } from '../../memory/time.js';
import {
  bases,
  entityTypes,
  linkTypes,
  origins,
  producers,
  roles,
  signalTypes,
  states,
} from '../../memory/vocabulary.js';
import type { Binding } from '../binding.js';
import { pages, rowsOf } from '../paging.js';
import { countRows, selectFrom } from '../queries.js';

// A subject as self-contained records. Each schema is a codec: its input is the exported JSON, and its output
// has the columns of the tables. Version 1 of the export is defined here, so a field may be added but never changed.

const text = z
  .string()
  .refine((value) => !value.includes('\0') && value.isWellFormed(), 'must be valid text');
const id = text.min(1).max(1_000);
const count = z.int().nonnegative();

const time = z.codec(z.string(), z.number({ error: 'must be a time' }), {
  decode: (iso) => Date.parse(iso),
  encode: (ms) => new Date(ms).toISOString(),
});

const flag = z.codec(z.boolean(), z.literal([0, 1]), {
  decode: (value) => (value ? 1 : 0),
  encode: (value) => value === 1,
});

/** A column of JSON text. It is checked on the way in only: an export must never refuse what a store holds. */
function json(schema: z.ZodType): z.ZodCodec<z.ZodUnknown, z.ZodString> {
  return z.codec(z.unknown(), z.string(), {
    decode(value, { issues }) {
      const result = schema.safeParse(value);
      for (const { message, path } of result.error?.issues ?? [])
        issues.push({ code: 'custom', input: value, message, path });
      return JSON.stringify(result.data) ?? '';
    },
    encode: (stored) => JSON.parse(stored),
  });
}

const span = { episodeId: id, spanStart: count, spanEnd: count, quote: text };

const episode = z.object({
  type: z.literal('episode'),
  id,
  scope: id,
  conversation: text.max(1_000),
  position: count,
  externalId: id.nullable(),
  role: z.enum(roles),
  speaker: text.nullable(),
  origin: z.enum(origins),
  text,
  at: isoTimeSchema.nullable(),
  timeStated: flag,
  sharePersonal: flag,
  metadata: json(withAnyKey(z.record(id, z.union([text, z.number(), z.boolean(), z.null()])))),
  recordedAt: time,
  withdrawnAt: time.nullable(),
  pending: z.boolean(),
});

const change = z.object({
  id,
  number: count,
  groundedFrom: count,
  state: z.enum(states),
  statement: json(statementSchema),
  changeReason: text,
  candidateId: id.nullable(),
  basis: z.enum(bases),
  derivedFrom: json(z.array(changeRefSchema)),
  recordedAt: time,
});

const evidence = z.object({
  ...span,
  changeNumber: count,
  candidateId: text,
  role: z.enum(['state', 'amend', 'context']),
  validStart: time.nullable(),
  validEnd: time.nullable(),
  recordedAt: time,
});

const memory = z.object({
  type: z.literal('memory'),
  id,
  scope: id,
  changes: z.array(change).min(1),
  evidence: z.array(evidence),
  signals: z.array(z.object({ id, type: z.enum(signalTypes), recordedAt: time })),
  links: z.array(z.object({ type: z.enum(linkTypes), toId: id, recordedAt: time })),
  entityIds: z.array(id),
});

const candidateContent = z.looseObject({
  draft: statementSchema,
  proposal: proposalSchema.nullable(),
  follows: z.array(id),
  confirms: id.nullable(),
  refines: id.optional(),
  derivedFrom: z.array(changeRefSchema),
});

const candidate = z.object({
  type: z.literal('candidate'),
  id,
  scope: id,
  producer: z.enum(producers),
  content: json(candidateContent),
  createdAt: time,
  evidence: z.array(z.object({ ordinal: count, ...span, context: flag })),
  waiting: z.object({ status: z.enum(['pending', 'held', 'stale']), reason: text.nullable() }).nullable(),
  resolution: z
    .object({
      requestId: id,
      requestHash: text,
      receipt: json(receiptSchema.loose()),
      decider: z.enum(['policy', 'agent', 'person']),
      createdAt: time,
    })
    .nullable(),
});

const entity = z.object({
  type: z.literal('entity'),
  id,
  name: text,
  entityType: z.enum(entityTypes),
  mergedInto: id.nullable(),
  names: z.array(z.object({ key: text, name: text })),
});

const usage = z.object({
  type: z.literal('usage'),
  day: id,
  model: text,
  purpose: text,
  calls: count,
  failures: count,
  inputTokens: count,
  outputTokens: count,
});

export const subjectRecordSchema = z.object({ markerKey: id, revision: count, createdAt: time });

export const recordSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('marker'), marker: id }),
  z.object({ type: z.literal('conversation'), key: id, length: count }),
  z.object({ type: z.literal('predicate'), name: id, definition: json(predicateSchema) }),
  episode,
  entity,
  memory,
  candidate,
  usage,
]);

export type SubjectRecord = z.output<typeof subjectRecordSchema>;
export type LedgerRecord = z.output<typeof recordSchema>;
export type RecordOf<Type extends LedgerRecord['type']> = Extract<LedgerRecord, { type: Type }>;

/** Every record of a subject, each after those that it rests on. Read it from a snapshot. */
export async function* readSubject(binding: Binding): AsyncGenerator<LedgerRecord> {
  for await (const page of pages(binding, 'erasureMarkers', 'marker')) {
    for (const { marker } of page) yield { type: 'marker', marker };
  }
  for await (const page of pages(binding, 'conversations', 'key')) {
    for (const row of page) yield { type: 'conversation', ...row };
  }
  for await (const page of pages(binding, 'predicates', 'name')) {
    for (const row of page) yield { type: 'predicate', ...row };
  }
  yield* readEpisodes(binding);
  yield* readEntities(binding);
  yield* readMemories(binding);
  yield* readCandidates(binding);
  const usage = selectFrom(binding, 'modelUsage').selectAll();
  for (const row of await usage.orderBy('day').orderBy('model').orderBy('purpose').execute())
    yield { type: 'usage', ...row };
}

/** How many records `readSubject` gives. */
export async function countRecords(binding: Binding): Promise<number> {
  const tables = [
    'erasureMarkers',
    'conversations',
    'predicates',
    'episodes',
    'entities',
    'memories',
    'candidates',
    'modelUsage',
  ] as const;
  let total = 0;
  for (const table of tables) total += await countRows(selectFrom(binding, table));
  return total;
}

async function* readEpisodes(binding: Binding): AsyncGenerator<LedgerRecord> {
  for await (const page of pages(binding, 'episodes', 'id')) {
    const pending = await rowsOf(binding, page, 'pendingEpisodes', 'episodeId');
    for (const row of page) yield { type: 'episode', ...row, pending: pending(row).length > 0 };
  }
}

async function* readEntities(binding: Binding): AsyncGenerator<LedgerRecord> {
  for await (const page of pages(binding, 'entities', 'id')) {
    const names = await rowsOf(binding, page, 'entityNames', 'entityId', 'key');
    for (const row of page) yield { ...row, type: 'entity', entityType: row.type, names: names(row) };
  }
}

async function* readMemories(binding: Binding): AsyncGenerator<LedgerRecord> {
  for await (const page of pages(binding, 'memories', 'id')) {
    const changes = await rowsOf(binding, page, 'changes', 'memoryId', 'number');
    const evidence = await rowsOf(
      binding,
      page,
      'evidence',
      'memoryId',
      'episodeId',
      'spanStart',
      'changeNumber',
    );
    const signals = await rowsOf(binding, page, 'signals', 'memoryId', 'id');
    const links = await rowsOf(binding, page, 'links', 'fromId', 'type', 'toId');
    const mentions = await rowsOf(binding, page, 'mentions', 'memoryId', 'entityId');
    for (const row of page) {
      yield {
        type: 'memory',
        id: row.id,
        scope: row.scope,
        changes: changes(row),
        evidence: evidence(row),
        signals: signals(row),
        links: links(row),
        entityIds: mentions(row).map(({ entityId }) => entityId),
      };
    }
  }
}

async function* readCandidates(binding: Binding): AsyncGenerator<LedgerRecord> {
  for await (const page of pages(binding, 'candidates', 'id')) {
    const evidence = await rowsOf(binding, page, 'candidateEvidence', 'candidateId', 'ordinal');
    const waiting = await rowsOf(binding, page, 'pendingCandidates', 'candidateId');
    const resolutions = await rowsOf(binding, page, 'resolutions', 'candidateId');
    for (const row of page) {
      const decided = { waiting: waiting(row)[0] ?? null, resolution: resolutions(row)[0] ?? null };
      yield { type: 'candidate', ...row, evidence: evidence(row), ...decided };
    }
  }
}
