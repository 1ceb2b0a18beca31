import type { NewCandidate } from '../../../memory/records/candidate.js';
import { headOf } from '../../../models/language/prompt-text.js';
import type { ClaimInDoubt } from '../../../roles.js';
import { isFirstHand, speakerOf } from '../input.js';
import type { Checker, Proposed } from './checker.js';
import { blocks, suspicion } from './doubts.js';
import { findQuote, inOrder, type Quote, sentencesAround } from './evidence.js';
import type { Checked, CheckedItems } from './rejection.js';

/** How many turns ahead to look for a correction. With no limit, every claim would be compared with every message. */
const NEAR_TURNS = 6;

/** Adds a doubt to each claim that a later message corrects, if no item of the reply cites that message. */
export async function doubtCorrected(checker: Checker, proposed: Proposed[]): Promise<Proposed[]> {
  const passages = [...checker.input.passages.values()];
  const cited = new Set(
    proposed.flatMap(({ candidate }) => candidate.evidence.map(({ episodeId }) => episodeId)),
  );

  async function correctionOf({ candidate: { draft }, evidence }: Proposed): Promise<Quote | undefined> {
    const { passage: source } = evidence.stated[0];
    for (const passage of passages.slice(passages.indexOf(source) + 1)) {
      const isNear = passage.episode.position - source.episode.position <= NEAR_TURNS;
      const later = isNear && !cited.has(passage.episode.id) ? findQuote(draft.claim, passage) : undefined;
      const pairs = (later ? await checker.readings(later) : []).map((statement) => ({
        earlier: { id: 'f1', text: draft.claim },
        later: { id: 'f2', text: statement.claim, statement },
      }));
      const comparisons = await checker.workspace.engine.local.compare(pairs, { signal: checker.signal });
      if (comparisons.some(({ verdict }) => verdict === 'supersedes')) return later;
    }
    return undefined;
  }

  const checked: Proposed[] = [];
  for (const item of proposed) {
    const later = blocks(item.doubt) || item.candidate.confirms ? undefined : await correctionOf(item);
    const evidence = { ...item.evidence, context: [...item.evidence.context, ...(later ? [later] : [])] };
    checked.push(later ? { ...item, evidence, doubt: suspicion('A later message corrects it.') } : item);
  }
  return checked;
}

/** How much of each message a question shows. */
const EXCERPT_TOKENS = 150;

/**
 * Asks the model about every doubt in one call. An unanswered item is stored, held or rejected, as its doubt says. With
 * `doubtful: 'apply'`, one that would be held is stored as unverified.
 */
export async function settleDoubts(
  { workspace, signal }: Checker,
  { proposed, rejected }: CheckedItems,
): Promise<Checked> {
  const inDoubt = proposed.filter(({ doubt }) => doubt);
  const answers =
    inDoubt.length > 0 ? await workspace.engine.verify?.(inDoubt.map(toQuestion), { signal }) : [];

  const checked: Checked = { candidates: [], rejected: [...rejected] };
  for (const item of proposed) {
    const { candidate, doubt } = item;
    const answer = answers?.[inDoubt.indexOf(item)];
    // A confirmation cites nothing: its evidence is only code's guess.
    const episodeIds = candidate.confirms
      ? []
      : item.evidence.stated.map(({ passage }) => passage.episode.id);
    if (doubt && answer === 'unsupported')
      checked.rejected.push({ reason: `${doubt.reason} Asked again, the model took it back.`, episodeIds });
    else if (!doubt || !blocks(doubt) || answer === 'supported') checked.candidates.push(candidate);
    else if (doubt.unanswered === 'reject') checked.rejected.push({ reason: doubt.reason, episodeIds });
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
