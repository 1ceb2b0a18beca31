import type { NewCandidate } from '../../../../memory/records/candidate.js';
import { headOf } from '../../../../models/language/fit-text.js';
import type { ClaimInDoubt } from '../../../../roles.js';
import { isFirstHand, speakerOf } from '../briefing.js';
import type { Checked, Screened } from './check-items.js';
import type { Checker, Proposed } from './checker.js';
import { inOrder, sentencesAround } from './evidence.js';

/** Of each message that a question shows. */
const EXCERPT_TOKENS = 150;

/**
 * Puts all that is in doubt to the model in one call. Where it gives no answer, an item with a sign of a mistake is
 * held, or applied with a mark if the settings say so, and one that code merely couldn't check goes on.
 */
export async function settleDoubts(
  { workspace, signal }: Checker,
  { proposed, rejected }: Screened,
): Promise<Checked> {
  const inDoubt = proposed.filter(({ doubt }) => doubt);
  const answers =
    inDoubt.length > 0 ? await workspace.engine.verify?.(inDoubt.map(toQuestion), { signal }) : [];

  const checked: Checked = { candidates: [], rejected: [...rejected] };
  for (const item of proposed) {
    const { candidate, doubt } = item;
    const answer = answers?.[inDoubt.indexOf(item)];
    if (doubt && answer === 'unsupported')
      checked.rejected.push({ reason: `${doubt.reason} Asked again, the model took it back.` });
    else if (!doubt?.holds || answer === 'supported') checked.candidates.push(candidate);
    else
      checked.candidates.push(
        workspace.settings.doubtful === 'apply' ? marked(candidate) : { ...candidate, hold: doubt.reason },
      );
  }
  return checked;
}

function marked(candidate: NewCandidate): NewCandidate {
  return { ...candidate, draft: { ...candidate.draft, unverified: true } };
}

function toQuestion({ candidate, evidence: { stated, context }, known }: Proposed): ClaimInDoubt {
  const said = inOrder([stated[0], ...context]).map((quote) => {
    const { passage } = quote;
    const around = sentencesAround(quote, 2);
    const fits = headOf(around, EXCERPT_TOKENS) === around;
    return {
      speaker: isFirstHand(passage) ? speakerOf(passage) : passage.episode.role,
      at: passage.episode.at,
      text: fits ? around : headOf(sentencesAround(quote), EXCERPT_TOKENS * 2),
    };
  });
  const distinct = said.filter(({ text }, index) => text !== said[index - 1]?.text);
  return { claim: candidate.draft.claim, said: distinct, known: known?.claim };
}
