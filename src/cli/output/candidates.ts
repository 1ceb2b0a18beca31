import type { Memory, Page } from '../../memory/records/memory.js';
import type { ReviewItem, ReviewOutcome } from '../../memory/records/review.js';
import { GLOBAL_SCOPE, type Producer } from '../../memory/vocabulary.js';
import { renderQuote } from './memories.js';
import { renderOutcome } from './outcomes.js';
import { details, indent, morePages, oneLine, paragraphs, style } from './terminal.js';

const AUTHORS: Record<Producer, string> = {
  extractor: 'from a conversation',
  person: 'from a person',
  agent: 'from an agent',
  trusted_agent: 'from an agent',
  importer: 'from an import',
  upkeep: 'from upkeep',
};

export function renderCandidates({ items, nextCursor }: Page<ReviewItem>): string[] {
  if (items.length === 0) return ['No candidate waits.'];
  return paragraphs([...items.map(renderCandidate), morePages(nextCursor)]);
}

/** The draft, why it waits, its quotes, and what applying it would touch. */
export function renderCandidate(item: ReviewItem): string[] {
  const { id, draft, proposal, status, scope, holdReason, receipt } = item;
  const intent = proposal ? `${proposal.intent.replace(/^./, (first) => first.toUpperCase())}: ` : '';
  const touches = (label: string, memories: (Memory | null)[]): string[] =>
    memories.flatMap((memory) => (memory ? `${label} ${oneLine(memory.claim)} ${style.dim(memory.id)}` : []));
  const isNewToTarget = item.target?.claim !== draft.claim;
  return [
    `${style.yellow('?')} ${intent}${style.bold(oneLine(draft.claim))}`,
    ...indent([
      style.dim(
        details(
          receipt?.action ?? status,
          draft.kind.replace('_', ' '),
          AUTHORS[item.producer],
          scope !== GLOBAL_SCOPE && oneLine(scope),
          id,
        ),
      ),
      ...(holdReason ? [style.yellow(oneLine(holdReason))] : []),
      ...(proposal ? [`Reason given: ${oneLine(proposal.changeReason)}`] : []),
      ...item.evidence.map(renderQuote),
      ...touches('Now says:', isNewToTarget ? [item.target] : []),
      ...touches('Repeats:', [item.repeats]),
      ...touches('Would replace:', item.replaces),
      ...touches('Would dispute:', item.contradicts),
    ]),
  ];
}

export function renderReviewOutcome(outcome: ReviewOutcome): string {
  const { freshCandidateId, claim } = outcome;
  if (freshCandidateId === undefined) return renderOutcome(outcome);
  return `${style.green('Staged afresh:')} ${oneLine(claim)} ${style.dim(freshCandidateId)}`;
}
