import type { NewCandidate } from '../../memory/records/candidate.js';
import { UNNAMED_USER } from '../../memory/vocabulary.js';

/** An agent writes of "the user". Where the host has said who that is, the memory must meet that person's others. */
export function nameTheUser<Item extends Pick<NewCandidate, 'draft'>>(
  candidate: Item,
  speaker: string | undefined,
): Item {
  const { draft } = candidate;
  if (speaker === undefined || draft.entity !== UNNAMED_USER) return candidate;
  return {
    ...candidate,
    draft: {
      ...draft,
      entity: speaker,
      claim: draft.claim.replace(/\bthe user\b|^user\b/gi, () => speaker),
      mentions: draft.mentions?.map((mention) =>
        mention.name === UNNAMED_USER ? { ...mention, name: speaker } : mention,
      ),
    },
  };
}
