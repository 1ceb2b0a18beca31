import type { Memory } from '../../memory/records/memory.js';
import { nameKey } from '../../memory/records/statement.js';
import { ALL_SCOPES, GLOBAL_SCOPE } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { Binding } from '../binding.js';
import { attributeKeyOf } from '../keys.js';
import { isCurrent, readRecords, type View } from './read-records.js';

/** Drops each global memory for which the reader's own scope has a value. Values that can coexist do. */
export async function withoutShadowed(
  binding: Binding,
  memories: Memory[],
  view: View = {},
): Promise<Memory[]> {
  if (binding.scope === GLOBAL_SCOPE || binding.scope === ALL_SCOPES) return memories;
  const keys = memories.flatMap((memory) =>
    memory.scope === GLOBAL_SCOPE ? (attributeKeyOf(memory) ?? []) : [],
  );
  const rows = await inChunks([...new Set(keys)], (chunk) =>
    binding.database
      .selectFrom('memories')
      .select('id')
      .where('subject', '=', binding.subject)
      .where('attributeKey', 'in', chunk)
      .where('scope', '=', binding.scope),
  );
  const records = await readRecords(
    binding,
    rows.map(({ id }) => id),
    view,
  );
  const scoped = records.filter((record) => isCurrent(record, view));

  return memories.filter((memory) => {
    const key = memory.scope === GLOBAL_SCOPE && attributeKeyOf(memory);
    return !scoped.some(({ row, head: { statement } }) => {
      if (row.attributeKey !== key) return false;
      const sameValue =
        statement.value !== undefined && nameKey(statement.value) === nameKey(memory.value ?? '');
      return sameValue || (statement.cardinality === 'one' && !statement.negated);
    });
  });
}
