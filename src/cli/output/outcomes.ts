import type { Outcome } from '../../memory/records/candidate.js';
import { oneLine, style } from './terminal.js';

const VERBS: Record<Outcome['affected'][number]['operation'], string> = {
  create: 'Remembered',
  revise: 'Corrected',
  resolve: 'Resolved',
  retract: 'Retracted',
  reopen: 'Reopened',
  confirm: 'Confirmed',
  reference: 'Known already',
};

export function renderOutcome({ action, affected: [affected], claim, reason, candidateId }: Outcome): string {
  if (affected)
    return `${style.green(`${VERBS[affected.operation]}:`)} ${oneLine(claim)} ${style.dim(affected.memoryId)}`;
  const heading = action === 'held' ? 'Held for review:' : 'Not kept:';
  return `${style.yellow(heading)} ${oneLine(claim)} ${style.dim(candidateId)}\n  ${oneLine(reason)}`;
}
