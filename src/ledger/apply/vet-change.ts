import type { Candidate } from '../../memory/candidate.js';
import { SedimentError } from '../../memory/errors.js';
import { ungrounded } from '../../memory/grounding.js';
import { isOverheard, needsUsersWord } from '../../memory/trust.js';
import type { EpisodeRow } from '../../storage/tables.js';
import { asOwner, type Binding } from '../binding.js';
import { loadEpisodeRows } from '../read-episodes.js';
import type { DecisionRequest } from './decision.js';
import type { ChangePlan } from './plan-change.js';
import { protectStated } from './rivals.js';

/** A claim may take a name from this far around its quote, since a pronoun's owner is seldom inside it. */
const SURROUNDINGS = 1_000;

/** Checks a planned change against evidence, trust and the registry. A doubt is `needs_review`, which a person can overrule. */
export async function vetChange(binding: Binding, plan: ChangePlan, request: DecisionRequest): Promise<void> {
  const { candidate, statement, basis } = plan;
  const episodes = await standingSources(binding, candidate);
  if (
    isOverheard(candidate.producer, basis) &&
    needsUsersWord(statement, await peopleIn(binding, episodes))
  ) {
    throw new SedimentError(
      'untrusted_source',
      `Only a person's own words can make this ${statement.kind}; its evidence is from an assistant, a tool or a prompt.`,
    );
  }
  protectStated(candidate, request.decider, plan);
  if (request.decider === 'person') return;

  const isDrafted = candidate.producer === 'extractor' || candidate.producer === 'upkeep';
  if (isDrafted) checkRegistry(plan);
  if (isDrafted || statement.claim !== candidate.draft.claim) checkGrounds(plan, episodes, request);
}

/** The cited episodes, which must still say what was quoted. */
export async function standingSources(binding: Binding, { evidence }: Candidate): Promise<EpisodeRow[]> {
  const episodes = await loadEpisodeRows(
    asOwner(binding),
    evidence.map(({ episodeId }) => episodeId),
  );
  return evidence.map(({ episodeId, start, end, quote }) => {
    const episode = episodes.find(({ id }) => id === episodeId);
    if (episode?.withdrawnAt === null && episode.text.slice(start, end) === quote) return episode;
    throw new SedimentError('invalid_evidence', `Episode ${episodeId} has been edited since it was cited.`);
  });
}

function checkRegistry({
  statement: { kind, predicate, validAt, objectEntity },
  registry,
}: ChangePlan): void {
  const registered = registry(predicate);
  if (registered?.temporal && validAt === undefined) {
    throw new SedimentError(
      'invalid_input',
      `"${predicate}" is temporal, so it needs the time at which it was true.`,
    );
  }
  if (objectEntity !== undefined && kind !== 'relation' && !registered?.edge) {
    throw new SedimentError(
      'invalid_input',
      `"${predicate}" is no edge, so it can't point to another entity.`,
    );
  }
}

function checkGrounds(plan: ChangePlan, episodes: EpisodeRow[], { translated }: DecisionRequest): void {
  const { candidate, statement, target, sources, rivals } = plan;
  const followed = rivals.supersedes.filter(({ row }) => candidate.follows.includes(row.id));
  const related = [...(target ? [target] : []), ...sources, ...followed];
  const texts = [
    ...candidate.evidence.map(
      ({ start, end }, index) =>
        episodes[index]?.text.slice(Math.max(0, start - SURROUNDINGS), end + SURROUNDINGS) ?? '',
    ),
    ...episodes.map(({ speaker }) => speaker ?? ''),
    ...related.map(({ head }) => head.statement.claim),
    // An insight or a summary may count its sources.
    ...sources.map((_, index) => String(index + 1)),
  ];
  const saidAt = [
    ...episodes.map(({ at }) => at),
    ...sources.map(({ head }) => head.statement.validAt),
  ].flatMap((at) => at ?? []);
  const missing = ungrounded(statement.claim, { texts, saidAt }, { names: !translated });
  if (missing.length > 0) {
    throw new SedimentError(
      'needs_review',
      `The evidence doesn't mention ${missing.map((item) => `"${item}"`).join(', ')}.`,
    );
  }
}

async function peopleIn({ database, subject }: Binding, episodes: EpisodeRow[]): Promise<string[]> {
  if (episodes.length === 0) return [];
  const rows = await database
    .selectFrom('episodes')
    .select('speaker')
    .distinct()
    .where('subject', '=', subject)
    .where('conversation', 'in', [...new Set(episodes.map(({ conversation }) => conversation))])
    .where('origin', '=', 'human')
    .execute();
  return rows.flatMap(({ speaker }) => speaker ?? []);
}
