import { findDates } from '../../english/dates/find-dates.js';
import { withoutDates } from '../../english/dates/without-dates.js';
import { attributeAsked } from '../../english/questions/attribute-asked.js';
import { nowMs } from '../../ledger/binding.js';
import { listMemories } from '../../ledger/browse/list-memories.js';
import { attributeKeyOf } from '../../ledger/keys.js';
import type { Memory } from '../../memory/records/memory.js';
import { toIso, toMs } from '../../memory/time.js';
import type { Workspace } from '../../workspace.js';
import type { Finding } from '../hits/gather-hits.js';
import { timesOf } from '../recall.js';
import type { ParsedRecallOptions } from '../recall-schemas.js';

const MOST_VALUES = 4;

/**
 * The values of the attribute that is asked for, and the time to answer as of, where the current values would mislead:
 * the end of the period that the question names, or now if a value has yet to begin.
 */
export async function lookUpAttribute(
  workspace: Workspace,
  question: string,
  options: ParsedRecallOptions,
): Promise<{ values: Memory[]; asOf?: string }> {
  const now = options.now ?? toIso(nowMs(workspace));
  const dates = findDates(question, options.asOf ?? now);
  const asked = attributeAsked(withoutDates(question, dates), workspace.speaker);
  if (!asked) return { values: [], asOf: options.asOf };

  const valuesAsOf = async (asOf: string | undefined): Promise<Memory[]> => {
    const filters = { ...timesOf({ ...options, asOf }), where: options.where, limit: MOST_VALUES };
    return (await listMemories(workspace, { ...filters, attributeKey: attributeKeyOf(asked) as string }))
      .items;
  };
  const asOf = options.asOf ?? (dates[0] && `${dates[0].last}T23:59:59Z`);
  const values = await valuesAsOf(asOf);
  // With no value for that time, a message that was sent later may still tell of it.
  if (values.length === 0) return { values, asOf: options.asOf };
  const isEarly =
    asOf === undefined && values.some(({ validFrom }) => validFrom && toMs(validFrom) > toMs(now));
  return isEarly ? { values: await valuesAsOf(now), asOf: now } : { values, asOf };
}

/** Puts the values that recall missed first. "I'm a midwife" has no word of "What is my job?" to be found by. */
export function withValues(findings: Finding[], values: Memory[]): Finding[] {
  const score = findings[0]?.hit.score ?? 1;
  const added = values
    .filter(({ id }) => !findings.some(({ hit }) => hit.type === 'memory' && hit.memory.id === id))
    .map((memory): Finding => {
      const opponents = values.filter(({ id }) => memory.disputedWith.includes(id));
      return { hit: { type: 'memory', score, text: memory.claim, memory }, opponents };
    });
  return [...added, ...findings];
}
