import type { Receipt } from '../../memory/records/candidate.js';
import type { Binding } from '../binding.js';

export async function readReceipt(
  { database, subject }: Binding,
  candidateId: string,
): Promise<Receipt | undefined> {
  const row = await database
    .selectFrom('resolutions')
    .select('receipt')
    .where('subject', '=', subject)
    .where('candidateId', '=', candidateId)
    .executeTakeFirst();
  return row && JSON.parse(row.receipt);
}
