import { SedimentError } from '../../memory/errors.js';
import type { Candidate } from '../../memory/records/candidate.js';
import { type Grounds, ungrounded } from '../../memory/rules/grounding.js';
import { isAdviceToReader, isOverheard, needsUsersWord } from '../../memory/rules/trust.js';
import type { EpisodeRow } from '../../storage/tables.js';
import type { UnitOfWork } from '../unit-of-work.js';
import type { DecisionRequest } from './decision.js';
import type { ChangePlan } from './plan-change.js';
import { protectStated } from './rivals.js';

/** A claim may take a name from this far around its quote, since a pronoun's owner is seldom inside it. */
const SURROUNDINGS = 1_000;

/** Checks a planned change against evidence, trust and the registry. A doubt is `needs_review`, which a person can overrule. */
export async function vetChange(unit: UnitOfWork, plan: ChangePlan, request: DecisionRequest): Promise<void> {
  const { candidate, statement, basis } = plan;
  const episodes = await standingSources(unit, candidate);
  if (isOverheard(candidate.producer, basis) && needsUsersWord(statement, await unit.people())) {
    throw new SedimentError(
      'untrusted_source',
      `Only a person's own words can make this ${statement.kind}; its evidence is from an assistant, a tool or a prompt.`,
    );
  }
  protectStated(candidate, request.decider, plan);
  if (request.decider === 'person') return;

  if (isAdviceToReader(candidate, statement))
    throw new SedimentError(
      'needs_review',
      'Its note says "you", which may be any reader and not the assistant.',
    );

  const isDrafted = candidate.producer === 'extractor' || candidate.producer === 'upkeep';
  if (isDrafted) checkRegistry(plan);
  // An extractor's claim met its own checks. Here are the words that upkeep or a decider wrote.
  const { draft } = candidate;
  const written = [
    ...(candidate.producer === 'upkeep' || statement.claim !== draft.claim ? [statement.claim] : []),
    ...(statement.body !== undefined && statement.body !== draft.body ? [asProse(statement.body)] : []),
  ];
  const grounds = groundsOf(plan, episodes);
  const missing = written.flatMap((text) => ungrounded(text, grounds, { names: !request.translated }));
  if (missing.length > 0) {
    throw new SedimentError(
      'needs_review',
      `The evidence doesn't mention ${[...new Set(missing)].map((item) => `"${item}"`).join(', ')}.`,
    );
  }
}

/** The cited episodes, which must still say what was quoted. */
export async function standingSources(unit: UnitOfWork, { evidence }: Candidate): Promise<EpisodeRow[]> {
  const episodes = await unit.episodes.getAll(evidence.map(({ episodeId }) => episodeId));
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

function groundsOf({ candidate, target, sources, rivals }: ChangePlan, episodes: EpisodeRow[]): Grounds {
  const followed = rivals.supersedes.filter(({ row }) => candidate.follows.includes(row.id));
  const related = [...(target ? [target] : []), ...sources, ...followed];
  const texts = [
    ...candidate.evidence.map(
      ({ start, end }, index) =>
        episodes[index]?.text.slice(Math.max(0, start - SURROUNDINGS), end + SURROUNDINGS) ?? '',
    ),
    ...episodes.map(({ speaker }) => speaker ?? ''),
    ...related.flatMap(({ head: { statement } }) => [statement.claim, statement.body ?? '']),
    // An insight or a summary may count its sources.
    ...sources.map((_, index) => String(index + 1)),
  ];
  const saidAt = [
    ...episodes.map(({ at }) => at),
    ...sources.map(({ head }) => head.statement.validAt),
  ].flatMap((at) => at ?? []);
  return { texts, saidAt };
}

/** Each line of Markdown as a sentence, so that neither a list's number nor an item's capital counts. */
function asProse(markdown: string): string {
  return markdown.replace(/^[ \t#>*+-]*(?:\d+[.)] )?/gm, '. ').replaceAll('*', '');
}
