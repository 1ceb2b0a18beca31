import type { JobStatus } from '../../../memory/job.js';
import type { Permanence } from '../../../memory/vocabulary.js';
import { createTable, type Migrating } from '../create-table.js';

/** A fixed batch of candidates for an agent to decide. It holds ids, and none of users' text. */
export interface JobRow {
  subject: string;
  id: string;
  scope: string;
  /** Sediment's own tool loop, or an agent outside. */
  runner: 'host' | 'caller';
  status: JobStatus;
  /** JSON: the batch, in order. */
  candidateIds: string;
  /** A hash of the batch, by which a result finds its job. */
  batchKey: string;
  /** JSON: the sealed result. */
  result: string | null;
  createdAt: number;
  endedAt: number | null;
}

/** A scope's last surface, and the last failure to build one. Each names the scope's revision at the time. */
export interface SurfaceRow {
  subject: string;
  scope: string;
  revision: number | null;
  language: string | null;
  /** A hash of what the points were written from. */
  sourcesKey: string | null;
  /** JSON: the points. */
  points: string | null;
  builtAt: number | null;
  failedRevision: number | null;
  failureId: string | null;
  failure: string | null;
}

/** An index over current memories, which can be rebuilt. */
export interface ProminenceRow {
  subject: string;
  memoryId: string;
  scope: string;
  permanence: Permanence;
  rank: number;
}

export interface JobTables {
  jobs: JobRow;
  surfaces: SurfaceRow;
  prominence: ProminenceRow;
}

export async function createJobTables(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'jobs', {
    columns: {
      subject: 'text',
      id: 'text',
      scope: 'text',
      runner: 'text',
      status: 'text',
      batchKey: 'text',
      createdAt: 'integer',
      endedAt: 'integer?',
      candidateIds: 'text',
      result: 'text?',
    },
    key: ['subject', 'id'],
    indexes: [
      ['subject', 'status'],
      ['subject', 'batchKey'],
    ],
    wide: true,
  });
  await createTable(migrating, 'surfaces', {
    columns: {
      subject: 'text',
      scope: 'text',
      revision: 'integer?',
      language: 'text?',
      sourcesKey: 'text?',
      builtAt: 'integer?',
      failedRevision: 'integer?',
      failureId: 'text?',
      failure: 'text?',
      points: 'text?',
    },
    key: ['subject', 'scope'],
    wide: true,
  });
  await createTable(migrating, 'prominence', {
    columns: { subject: 'text', memoryId: 'text', scope: 'text', permanence: 'text', rank: 'real' },
    key: ['subject', 'memoryId'],
    indexes: [['subject', 'scope', 'permanence', 'rank', 'memoryId']],
  });
}
