import { attributeIn } from '../../../english/attribute-in.js';
import { claimKeyOf } from '../../../ledger/keys.js';
import type { Registry } from '../../../memory/records/predicate.js';
import type { Draft, Statement } from '../../../memory/records/statement.js';
import { numbersIn } from '../../../memory/rules/grounding.js';
import { contentStems } from '../../../memory/text/spans.js';
import { findShown } from '../../../models/language/prompt-text.js';
import { embedClaims } from '../../../recall/similar-memories.js';
import type { Workspace } from '../../../workspace.js';
import { isFirstHand, type Passage, typeOfMemory } from '../input.js';
import type { UpdatedFact } from '../reply.js';
import type { Checker, Proposed } from './checker.js';
import { claimOf, standsAlone } from './claim.js';
import { blocks, type Doubt, doubtAbout, suspicion } from './doubts.js';
import {
  bestMatch,
  type Evidence,
  findEvidence,
  findQuote,
  isOutsideProse,
  type Quote,
  spansOf,
} from './evidence.js';
import { lookUp, Rejection } from './rejection.js';
import { timeOfAttribute, timeOfEvent } from './valid-time.js';
import { CHANGE, ENGLISH, FIRST_PERSON, mentions, NEGATIVE, withoutName } from './wording.js';

const CATCH_ALL = new Set(['preference', 'current_interest']);

/**
 * An update is the next value in its target's series. It inherits the target's entity, predicate and any field that it
 * omits.
 */
export async function checkUpdate(checker: Checker, update: UpdatedFact): Promise<Proposed> {
  const { memories, registry } = checker.input;
  const { target_id: targetId = '' } = update;
  if (!findShown(memories, targetId) && standsAlone(update.content)) return checkAsNewFact(checker, update);
  const { id, statement: old } = lookUp(memories, targetId, 'target_id');
  const type = typeOfMemory(old, registry);
  if (type !== 'property')
    throw new Rejection(`target_id: only a property can be updated, and this is of type ${type}`);

  const { claim, value } = claimOf(update, old, checker.textOf(update.evidence_episode_ids));
  const evidence = findEvidence(checker.input, claim, update);
  const { time } = await timeOfAttribute(update.valid_at, claim, evidence);
  const isUnchanged = claimKeyOf(claim) === claimKeyOf(old.claim);
  const { kind, entity, predicate, cardinality, personal, importance, tags, concepts } = old;
  const permanence = update.permanence ?? old.permanence;
  const draft: Draft = {
    kind,
    claim,
    entity,
    predicate,
    value,
    cardinality,
    personal,
    permanence,
    importance,
    tags,
    concepts,
    ...time,
  };
  const doubt = missesTarget(checker, claim, old)
    ? suspicion('It seems to update another attribute than its target.')
    : undefined;

  // If the attribute takes one value and the new claim lacks the old one, this is a replacement, whatever the reply
  // says.
  const dropsValue = cardinality === 'one' && old.value !== undefined && !mentions(claim, old.value);
  if (update.refines && !isUnchanged && !dropsValue) {
    const { body, whyUseful, valence, validAt, precision, dateEstimated } = old;
    const refined = {
      body,
      whyUseful,
      valence,
      validAt,
      precision,
      dateEstimated,
      ...draft,
      value: value ?? old.value,
    };
    return checker.propose(refined, evidence, { refines: id, doubt });
  }

  const said = evidence.stated.map(({ passage }) => passage.text).join(' ');
  const standsBeside =
    takesMany(old, await checker.readings(evidence.stated[0]), registry) && !speaksOfChange(said, old);
  if (standsBeside) draft.cardinality = 'many';
  return checker.propose(draft, evidence, { follows: standsBeside || isUnchanged ? [] : [id], doubt });
}

/** Small models file new facts under `updated_facts`, with no target or an invented one. */
async function checkAsNewFact(checker: Checker, update: UpdatedFact): Promise<Proposed> {
  const { claim } = claimOf(update, {});
  const evidence = findEvidence(checker.input, claim, update);
  // It names no subject, so it may be about a speaker, and only their own words can be the source of that.
  if (!isFirstHand(evidence.stated[0].passage))
    throw new Rejection('it has no target, and no person says it');
  const draft = await checker.draftOf(claim, evidence);
  const { predicate = '', kind } = draft;
  const isEvent = kind === 'event' || checker.input.registry(predicate)?.temporal;
  const { time, doubt } = isEvent
    ? await timeOfEvent(checker.input, { ...update, predicate, kind: 'event' }, evidence)
    : await timeOfAttribute(update.valid_at, claim, evidence);
  const permanence = update.permanence ?? draft.permanence;
  return checker.propose({ ...draft, ...time, permanence }, evidence, { doubt });
}

/** Whether `target_id` seems miscopied: the claim states another single-valued attribute, which the prompt also showed. */
function missesTarget({ input }: Checker, claim: string, old: Statement): boolean {
  const attributeOf = (text: string): string | undefined =>
    attributeIn(text.replace(/^the (?=user)/i, ''), old.entity ?? '', input.registry)?.predicate.name;
  const meant = attributeOf(claim);
  if (
    input.registry(meant)?.cardinality !== 'one' ||
    meant === old.predicate ||
    meant === attributeOf(old.claim)
  )
    return false;
  const shown = [...input.memories.values()].map(({ statement }) => statement);
  // Relations are skipped, since they can't be updated, and a claim about an occupation often names an employer too.
  return shown.some(
    ({ kind, entity, predicate }) => kind !== 'relation' && entity === old.entity && predicate === meant,
  );
}

/** Whether an attribute takes many values. For a catch-all or unregistered predicate, the local engine's reading decides. */
function takesMany({ predicate }: Statement, readings: Draft[], registry: Registry): boolean {
  const isKnown = (name: string | undefined): boolean =>
    registry(name) !== undefined && !CATCH_ALL.has(name ?? '');
  const attributes = isKnown(predicate) ? [predicate] : readings.map((reading) => reading.predicate);
  return (
    attributes.length > 0 &&
    attributes.every((name) => isKnown(name) && registry(name)?.cardinality === 'many')
  );
}

/** An attribute with many values loses one only if the words mention that value, deny something, or tell of a change. */
function speaksOfChange(said: string, { claim, entity, predicate = '', value }: Statement): boolean {
  if (!ENGLISH.test(said) || CHANGE.test(said) || NEGATIVE.test(said)) return true;
  const [words, attribute] = [contentStems(said), contentStems(predicate)];
  return [...contentStems(value ?? withoutName(claim, entity))].some(
    (stem) => words.has(stem) && !attribute.has(stem),
  );
}

/** The share of a claim's words that a repeat must have. A half lets "enjoy olives" repeat "likes olives". */
const LEAST_SUPPORT = 0.5;

/** How many earlier turns a short reply, such as "the fourteenth", may need to make sense. */
const CONTEXT_TURNS = 2;

/** Losing a confirmation costs little, so a doubtful one is rejected, and not held for review. */
const UNCONFIRMED: Doubt = {
  reason: 'confirmations: no person says it again in these episodes.',
  unanswered: 'reject',
};

/** A confirmation cites no evidence. It is accepted if code finds the claim repeated, or the model confirms it when asked. */
export async function checkConfirmation(checker: Checker, shownId: string): Promise<Proposed> {
  const { id, statement } = lookUp(checker.input.memories, shownId, 'id');
  const people = [...checker.input.passages.values()].filter(isFirstHand);
  const quotes = people.flatMap((passage) => findQuote(statement.claim, passage) ?? []);
  const repeated: Quote[] = [];
  for (const quote of quotes)
    if (repeats(quote, statement) && !(await isInDoubt(checker, quote, statement))) repeated.push(quote);

  const [first, ...others] = repeated;
  const evidence: Evidence = first
    ? { stated: [first, ...others], context: [], found: 'located' }
    : await likeliestEvidence(checker, statement, people, quotes);
  // The original's date and change marker describe when it was first said, so a repeat doesn't inherit them.
  const draft = {
    ...statement,
    marksChange: undefined,
    ...(statement.kind !== 'event' && { validAt: undefined, precision: undefined }),
  };
  return {
    candidate: { producer: 'extractor', draft, evidence: spansOf(evidence), confirms: id },
    evidence,
    ...(!first && { known: statement, doubt: UNCONFIRMED }),
  };
}

/** The message with most of a claim's words, or else the nearest in meaning, and the turns that lead up to it. */
async function likeliestEvidence(
  { workspace, input, signal }: Checker,
  { claim }: Statement,
  people: Passage[],
  quotes: Quote[],
): Promise<Evidence> {
  const source =
    bestMatch(quotes.toReversed())?.passage ?? (await nearestInMeaning(workspace, claim, people, signal));
  if (!source) throw new Rejection('no person says it again in these episodes');
  const { conversation, position } = source.episode;
  const ids = [...input.passages].flatMap(([id, { episode }]) => {
    const distance = position - episode.position;
    return episode.conversation === conversation && distance >= 0 && distance <= CONTEXT_TURNS ? id : [];
  });
  return findEvidence(input, claim, { evidence_episode_ids: ids });
}

/** The passage whose vector is nearest to the claim's, or the latest one if there is no embedder. */
async function nearestInMeaning(
  workspace: Workspace,
  claim: string,
  passages: Passage[],
  signal?: AbortSignal,
): Promise<Passage | undefined> {
  const [wanted, ...said] = await embedClaims(
    workspace,
    [claim, ...passages.map(({ text }) => text)],
    signal,
  );
  if (!wanted) return passages.at(-1);
  const scores = said.map(({ vector }) =>
    vector.reduce((sum, value, at) => sum + value * (wanted.vector[at] ?? 0), 0),
  );
  return passages[scores.lastIndexOf(Math.max(...scores))];
}

async function isInDoubt(checker: Checker, quote: Quote, draft: Statement): Promise<boolean> {
  const evidence: Evidence = { stated: [quote], context: [], found: 'located' };
  const readings = await checker.readings(quote);
  return blocks(await doubtAbout(checker, { draft, evidence, readings, replaces: true }));
}

/** A difference in negation, value or number rules out a repeat. */
function repeats(quote: Quote, statement: Statement): boolean {
  const { text, support } = quote;
  const { claim, value } = statement;
  const [said, numbers] = [contentStems(text), numbersIn(text.toLowerCase())];
  return (
    support >= LEAST_SUPPORT &&
    !isOutsideProse(quote) &&
    !onlyMentions(text, statement) &&
    NEGATIVE.test(text) === NEGATIVE.test(claim) &&
    [...contentStems(value ?? '')].every((stem) => said.has(stem)) &&
    (claim.match(/\d+/g) ?? []).every((digits) => numbers.has(Number(digits)))
  );
}

/** Whether the text has only the statement's value, as "Porto won the cup" has that of "Maya lives in Porto". */
function onlyMentions(text: string, { claim, value }: Statement): boolean {
  if (value === undefined || !ENGLISH.test(text)) return false;
  return (
    !FIRST_PERSON.test(text) &&
    !/\b(?:we|our|still)\b/i.test(text) &&
    !mentions(text, withoutName(claim, value))
  );
}
