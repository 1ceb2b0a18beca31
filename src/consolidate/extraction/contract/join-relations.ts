import { limits } from '../../../memory/limits.js';
import type { NewCandidate } from '../../../memory/records/candidate.js';
import type { Episode } from '../../../memory/records/episode.js';
import { type Mention, nameKey } from '../../../memory/records/statement.js';
import type { Extraction } from '../../../roles.js';
import type { Checked } from './checks/check-items.js';
import { joinExtractions } from './join-extractions.js';
import type { Relations } from './relations.js';
import { TIE_TOLD_BY } from './reply.js';

/** What was found in one batch by the two steps together. */
export function joinRelations(episodes: Episode[], facts: Checked, relations: Relations): Extraction {
  // A fact such as "employer: Tidewell" stands for the tie that it tells, and replaces what that would have.
  const candidates = facts.candidates.map((fact) => {
    const inherited = relations.candidates.flatMap((tie) => (tells(fact, tie) ? (tie.follows ?? []) : []));
    return { ...fact, follows: [...new Set([...(fact.follows ?? []), ...inherited])] };
  });
  const untold = relations.candidates.filter((tie) => !candidates.some((fact) => tells(fact, tie)));
  const joined = joinExtractions(episodes, [
    { ...facts, candidates },
    { ...relations, candidates: untold },
  ]);
  return withMentions(joined, relations.mentions);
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
