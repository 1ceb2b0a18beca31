import { createTable, type Migrating } from '../create-table.js';

export async function createLedgerTables(migrating: Migrating): Promise<void> {
  await createSourceTables(migrating);
  await createStagingTables(migrating);
  await createMemoryTables(migrating);
  await createWorkTables(migrating);
}

async function createSourceTables(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'subjects', {
    columns: { subject: 'text', markerKey: 'text', revision: 'integer', createdAt: 'integer' },
    key: ['subject'],
  });
  await createTable(migrating, 'scopes', {
    columns: { subject: 'text', scope: 'text', revision: 'integer' },
    key: ['subject', 'scope'],
  });
  await createTable(migrating, 'conversations', {
    columns: { subject: 'text', key: 'text', length: 'integer' },
    key: ['subject', 'key'],
  });
  await createTable(migrating, 'episodes', {
    columns: {
      subject: 'text',
      id: 'text',
      scope: 'text',
      conversation: 'text',
      position: 'integer',
      externalId: 'text?',
      role: 'text',
      speaker: 'text?',
      origin: 'text',
      at: 'text?',
      saidAt: 'integer?',
      timeStated: 'integer',
      sharePersonal: 'integer',
      recordedAt: 'integer',
      withdrawnAt: 'integer?',
      metadata: 'text',
      text: 'text',
    },
    key: ['subject', 'id'],
    indexes: [
      ['subject', 'conversation', 'position'],
      ['subject', 'conversation', 'externalId'],
      ['subject', 'origin', 'speaker'],
      ['subject', 'saidAt'],
    ],
    wide: true,
  });
  await createTable(migrating, 'episodeMetadata', {
    columns: { subject: 'text', key: 'text', value: 'text', episodeId: 'text' },
    key: ['subject', 'episodeId', 'key'],
    indexes: [['subject', 'key', 'value']],
  });
  await createTable(migrating, 'erasureMarkers', {
    columns: { subject: 'text', marker: 'text' },
    key: ['subject', 'marker'],
  });
}

async function createStagingTables(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'candidates', {
    columns: {
      subject: 'text',
      id: 'text',
      scope: 'text',
      producer: 'text',
      createdAt: 'integer',
      content: 'text',
    },
    key: ['subject', 'id'],
    wide: true,
  });
  await createTable(migrating, 'candidateEvidence', {
    columns: {
      subject: 'text',
      candidateId: 'text',
      ordinal: 'integer',
      context: 'integer',
      episodeId: 'text',
      spanStart: 'integer',
      spanEnd: 'integer',
      quote: 'text',
    },
    key: ['subject', 'candidateId', 'ordinal'],
    indexes: [['subject', 'episodeId']],
  });
  await createTable(migrating, 'candidateTargets', {
    columns: { subject: 'text', candidateId: 'text', memoryId: 'text' },
    key: ['subject', 'candidateId', 'memoryId'],
    indexes: [['subject', 'memoryId']],
  });
  await createTable(migrating, 'pendingCandidates', {
    columns: { subject: 'text', candidateId: 'text', status: 'text', reason: 'text?' },
    key: ['subject', 'candidateId'],
    indexes: [['subject', 'status', 'candidateId']],
  });
  await createTable(migrating, 'resolutions', {
    columns: {
      subject: 'text',
      candidateId: 'text',
      requestId: 'text',
      requestHash: 'text',
      decider: 'text',
      createdAt: 'integer',
      receipt: 'text',
    },
    key: ['subject', 'candidateId'],
    unique: [['subject', 'requestId']],
  });
}

async function createMemoryTables(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'changes', {
    columns: {
      subject: 'text',
      id: 'text',
      memoryId: 'text',
      number: 'integer',
      groundedFrom: 'integer',
      state: 'text',
      candidateId: 'text?',
      basis: 'text',
      recordedAt: 'integer',
      derivedFrom: 'text',
      changeReason: 'text',
      statement: 'text',
    },
    key: ['subject', 'id'],
    unique: [['subject', 'memoryId', 'number']],
    wide: true,
  });
  await createTable(migrating, 'memories', {
    columns: {
      subject: 'text',
      id: 'text',
      scope: 'text',
      changeId: 'text',
      kind: 'text',
      state: 'text',
      claimKey: 'text',
      attributeKey: 'text?',
      currentUntil: 'integer',
      latestAt: 'integer',
      disputed: 'integer',
      stale: 'integer',
      knownFrom: 'integer',
      heldFrom: 'integer',
      timelineAt: 'integer?',
    },
    key: ['subject', 'id'],
    indexes: [
      ['subject', 'claimKey'],
      ['subject', 'attributeKey', 'latestAt'],
      ['subject', 'latestAt', 'id'],
      ['subject', 'timelineAt', 'id'],
    ],
  });
  await createTable(migrating, 'evidence', {
    columns: {
      subject: 'text',
      memoryId: 'text',
      changeNumber: 'integer',
      episodeId: 'text',
      spanStart: 'integer',
      spanEnd: 'integer',
      candidateId: 'text',
      role: 'text',
      validStart: 'integer?',
      validEnd: 'integer?',
      recordedAt: 'integer',
      quote: 'text',
    },
    key: ['subject', 'memoryId', 'episodeId', 'spanStart', 'changeNumber'],
    indexes: [['subject', 'episodeId']],
  });
  await createTable(migrating, 'signals', {
    columns: { subject: 'text', memoryId: 'text', id: 'text', type: 'text', recordedAt: 'integer' },
    key: ['subject', 'memoryId', 'id'],
  });
  await createTable(migrating, 'links', {
    columns: { subject: 'text', fromId: 'text', type: 'text', toId: 'text', recordedAt: 'integer' },
    key: ['subject', 'fromId', 'type', 'toId'],
    indexes: [['subject', 'toId', 'type']],
  });
}

async function createWorkTables(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'work', {
    columns: { subject: 'text', dueAt: 'integer?', leaseToken: 'text?', leaseUntil: 'integer' },
    key: ['subject'],
    indexes: [['dueAt']],
  });
  await createTable(migrating, 'pendingEpisodes', {
    columns: { subject: 'text', episodeId: 'text', scope: 'text', tokens: 'integer', batchId: 'text' },
    key: ['subject', 'episodeId'],
    indexes: [['subject', 'batchId', 'episodeId']],
  });
  await createTable(migrating, 'batches', {
    columns: {
      subject: 'text',
      id: 'text',
      scope: 'text',
      attempts: 'integer',
      retryAt: 'integer',
      parked: 'integer',
      lastError: 'text?',
    },
    key: ['subject', 'id'],
  });
}
