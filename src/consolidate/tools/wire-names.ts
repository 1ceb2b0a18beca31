import type { ChangeRef, Evidence } from '../../memory/records/memory.js';

// The tools' field names are fixed by their contract, and differ from the library's.

interface WireRef {
  memory_id: string;
  change_id: string;
}

export function toWireRef({ memoryId, changeId }: ChangeRef): WireRef {
  return { memory_id: memoryId, change_id: changeId };
}

export function fromWireRef({ memory_id, change_id }: WireRef): ChangeRef {
  return { memoryId: memory_id, changeId: change_id };
}

export function toWireQuote({ episodeId, quote, origin, speaker, at }: Evidence) {
  return { episode_id: episodeId, quote, origin, speaker, at };
}
