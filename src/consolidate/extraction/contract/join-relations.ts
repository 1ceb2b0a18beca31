import { isEnglish } from '../../../english/is-english.js';
import { limits } from '../../../memory/limits.js';
import type { NewCandidate } from '../../../memory/records/candidate.js';
import { type Mention, nameKey } from '../../../memory/records/statement.js';
import type { Batch, Extraction } from '../../../roles.js';
import type { CheckedReply } from './check-reply.js';
import type { Checker } from './checks/checker.js';
import { joinExtractions } from './join-extractions.js';
import { type Reply, TIE_TOLD_BY } from './reply.js';

/** A reply's facts and ties together. One in the plain four-list format has no ties, so the local engine reads those. */
export async function joinRelations(
  checker: Checker,
  batch: Batch,
  reply: Reply,
  checked: CheckedReply,
): Promise<Extraction> {
  const local = reply.relations ? [] : await readTies(checker, batch);
  const isTie = ({ draft }: NewCandidate): boolean => draft.kind === 'relation';
  const ties = [...checked.candidates.filter(isTie), ...local];
  // A fact such as "employer: Tidewell" stands for the tie that it tells, and replaces what that would have.
  const facts = checked.candidates
    .filter((candidate) => !isTie(candidate))
    .map((fact) => {
      const inherited = ties.flatMap((tie) => (tells(fact, tie) ? (tie.follows ?? []) : []));
      return { ...fact, follows: [...new Set([...(fact.follows ?? []), ...inherited])] };
    });
  const untold = ties.filter((tie) => !facts.some((fact) => tells(fact, tie)));
  const joined = joinExtractions(batch.episodes, [{ ...checked, candidates: [...facts, ...untold] }]);
  const named = local
    .flatMap(({ draft }) => draft.mentions ?? [])
    .map((mention) => ({ aliases: [], ...mention }));
  return withMentions(joined, [...checked.mentions, ...named]);
}

async function readTies({ workspace, briefing, signal }: Checker, batch: Batch): Promise<NewCandidate[]> {
  const { candidates } = await workspace.engine.local.extract(workspace, batch, { signal });
  return candidates.filter(
    ({ draft }) => briefing.registry(draft.predicate)?.edge === 'structural' && isEnglish(draft.claim),
  );
}

function tells({ draft, hold }: NewCandidate, { draft: tie }: NewCandidate): boolean {
  return (
    !hold &&
    !tie.negated &&
    draft.entity === tie.entity &&
    TIE_TOLD_BY.get(draft.predicate ?? '') === tie.predicate &&
    nameKey(draft.value ?? '') === nameKey(tie.value ?? '')
  );
}

/** Gives each candidate the entities that its claim names. */
function withMentions(extraction: Extraction, mentions: Mention[]): Extraction {
  const distinct = [...new Map(mentions.map((mention) => [nameKey(mention.name), mention])).values()];
  const candidates = extraction.candidates.map((candidate) => {
    const words = ` ${nameKey(candidate.draft.claim).replace(/[^\p{L}\p{N}]+/gu, ' ')} `;
    const named = distinct.filter(({ name }) => {
      const key = nameKey(name)
        .replace(/[^\p{L}\p{N}]+/gu, ' ')
        .trim();
      return words.includes(/^[a-z]/.test(key) ? ` ${key} ` : key);
    });
    return candidate.draft.mentions
      ? candidate
      : { ...candidate, draft: { ...candidate.draft, mentions: named.slice(0, limits.mentions) } };
  });
  return { ...extraction, candidates };
}
