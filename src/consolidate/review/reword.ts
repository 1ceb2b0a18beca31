import { nowMs } from '../../ledger/binding.js';
import { addEpisodes } from '../../ledger/episodes/add-episodes.js';
import { loadEpisodes } from '../../ledger/episodes/read-episodes.js';
import { loadRegistry } from '../../ledger/predicates.js';
import { readRecords } from '../../ledger/records.js';
import { completeDraft } from '../../ledger/staging.js';
import { SedimentError } from '../../memory/errors.js';
import type { Candidate } from '../../memory/records/candidate.js';
import type { Episode } from '../../memory/records/episode.js';
import { changesOnlyValue, staysOnTopic } from '../../memory/rules/comparison.js';
import { cleanText } from '../../memory/text/clean-text.js';
import { toIso } from '../../memory/time.js';
import type { Workspace } from '../../workspace.js';
import { asRevision, speakerOf } from '../deliberate/amend.js';
import { readLocally } from '../deliberate/read-deliberate.js';

export interface Reworded {
  /** The candidate as the person put it, to be placed among the memories. */
  candidate: Candidate;
  /** Stores the person's words, inside the decision's transaction, and gives the evidence with them first. */
  cite(transaction: Workspace): Promise<Candidate['evidence']>;
}

/** Reads a claim that a person wrote in review as a correction is read, so its entity and value are its own. */
export async function reword(workspace: Workspace, candidate: Candidate, claim: string): Promise<Reworded> {
  const { draft: old, evidence, scope } = candidate;
  const text = cleanText(claim);
  if (text === '')
    throw new SedimentError(
      'invalid_input',
      'claim: nothing is left once private and recalled text is removed.',
    );
  const speaker = await speakerOf(workspace, old, evidence);
  const now = toIso(nowMs(workspace));
  // The words restate what was said then. Dated now, an old value would replace newer ones.
  const at = evidence.find(({ context }) => !context)?.at ?? now;
  const episode: Episode = {
    id: 'e1',
    externalId: null,
    scope,
    conversation: null,
    position: 0,
    role: 'user',
    speaker: speaker ?? null,
    origin: 'human',
    text,
    at,
    recordedAt: now,
    metadata: {},
  };
  const read = asRevision(old, await readLocally({ ...workspace, speaker }, episode), episode).draft;
  const { entity, predicate, cardinality, body, whyUseful, personal } = old;
  const attribute =
    read.predicate === undefined && changesOnlyValue(old, text) ? { entity, predicate, cardinality } : {};
  const draft = completeDraft(
    { body, whyUseful, personal, ...read, ...attribute, kind: old.kind, claim: text },
    await loadRegistry(workspace),
  );
  const follows = (await readRecords(workspace, candidate.follows))
    .filter(({ head }) => staysOnTopic(old.claim, text, head.statement.claim))
    .map(({ row }) => row.id);

  return {
    candidate: { ...candidate, draft, follows, producer: 'person' },
    async cite(transaction) {
      const message = { role: 'user', name: speaker, content: text, at } as const;
      const { episodeIds } = await addEpisodes({ ...transaction, scope }, [message], { extract: false });
      const [stored] = await loadEpisodes(transaction, episodeIds);
      const { id, externalId, conversation, origin, text: quote } = stored as Episode;
      const own = { episodeId: id, externalId, conversation, origin, quote, speaker: speaker ?? null, at };
      return [{ ...own, start: 0, end: quote.length, context: false }, ...evidence];
    },
  };
}
