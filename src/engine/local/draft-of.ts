import { attributeIn } from '../../english/attribute-in.js';
import type { DateMention } from '../../english/dates.js';
import { THE_USER } from '../../english/grammar.js';
import { LONGEST_NAME, mentionsIn } from '../../english/mentions.js';
import { tag } from '../../english/tag.js';
import {
  baseOf,
  hasForm,
  is,
  isCompanion,
  isIn,
  says,
  singular,
  type Token,
  tokenize,
  until,
} from '../../english/tokens.js';
import { HEALTH, VALENCE } from '../../english/vocabulary.js';
import type { Registry } from '../../memory/records/predicate.js';
import { CORRECTION_TAG, type Draft, type Mention } from '../../memory/records/statement.js';
import { formatInstant, parseInstant } from '../../memory/time.js';
import { type EntityType, UNNAMED_USER } from '../../memory/vocabulary.js';
import classes from './classes.json' with { type: 'json' };
import type { Labels } from './selector/selection.js';
import type { Wording } from './wording.js';

export interface Occasion {
  speaker: string;
  at?: string;
  registry: Registry;
  /** The labels are the trained selector's, not plain mode's. */
  isTrained: boolean;
}

const CONCEPTS = { most: 6, longest: 40 };
const VALENCE_OF_A_WORD = 0.4;
const LEARNED = new Set([...classes.attributes, 'works_at']);
const NAMED_BY: Record<string, EntityType> = {
  lives_in: 'location',
  works_at: 'organization',
  married_to: 'person',
  reports_to: 'person',
};

/** What a claim calls a speaker. */
export function nameOf(speaker: string): string {
  return speaker.toLowerCase() === UNNAMED_USER ? THE_USER : speaker;
}

/** The structure of a claim, as the ledger stores it. */
export function draftOf({ claim, began }: Wording, labels: Labels, occasion: Occasion): Draft {
  const { permanence, importance, flags } = labels;
  const kind =
    !occasion.isTrained && began && labels.kind === 'fact' && !/\b(?:since|from)\b/i.test(claim)
      ? 'event'
      : labels.kind;
  const tokens = tag(tokenize(claim));
  const atWork = flags.includes('work');
  const names = mentionsIn(claim, { atWork, tokens });
  const { entity, subject } = ownerOf(claim, names, occasion.speaker, labels.attribute?.value);
  const negated = isNegated(tokens);
  const attribute = subject === undefined ? undefined : attributeOf(claim, subject, tokens, labels, occasion);
  const isHealth = tokens.some((token) => isIn(token, HEALTH));
  const isAboutPeople = tokens.some(isCompanion);

  const mentions = names.map((mention) => {
    if (mention.name === occasion.speaker) return { ...mention, type: 'person' as const };
    const type = attribute?.value.includes(mention.name) && NAMED_BY[attribute.predicate];
    return type ? { ...mention, type } : mention;
  });
  const isTie = occasion.registry(attribute?.predicate)?.edge === 'structural' && !negated;
  const other = isTie ? mentions.find(({ name }) => attribute?.value.includes(name)) : undefined;
  return {
    // A dated change of home is a state that began, and not one more occasion.
    kind: other ? 'relation' : attribute && kind === 'event' ? 'fact' : kind,
    claim,
    entity,
    ...(attribute ?? (kind === 'event' ? {} : settingOf(claim, tokens, subject))),
    objectEntity: other?.name,
    negated,
    marksChange: flags.includes('change') || flags.includes('fix'),
    // A bare preference may be about one project's code, so it doesn't count.
    personal:
      !atWork &&
      subject === nameOf(occasion.speaker) &&
      (LEARNED.has(attribute?.predicate ?? '') ||
        isHealth ||
        isAboutPeople ||
        (kind === 'fact' && occasion.isTrained)),
    ...(began && validTimeOf(began, occasion.at)),
    permanence,
    importance,
    valence: valenceOf(tokens, negated),
    tags: [
      isHealth && 'health',
      isAboutPeople && 'people',
      atWork && 'work',
      flags.includes('fix') && CORRECTION_TAG,
    ].filter((name) => name !== false),
    concepts: keyNounsOf(tokens),
    mentions,
  };
}

/** Whose fact it is: whoever opens the claim, or else its speaker if it names them. `subject` is how it calls them. */
function ownerOf(
  claim: string,
  names: Mention[],
  speaker: string,
  value?: string,
): { entity?: string; subject?: string } {
  // An agent or a model writes of "the user", whatever their name.
  const own = /^the user\b/i.test(claim) ? THE_USER : nameOf(speaker);
  const entity = own === THE_USER ? UNNAMED_USER : speaker.slice(0, LONGEST_NAME);
  const place = claim.toLowerCase().indexOf(own.toLowerCase());
  const opener = place === 0 ? undefined : names.find(({ name }) => claim.startsWith(name))?.name;
  // In "Cork is home", the opener is the speaker's value.
  const isValue = opener !== undefined && value?.includes(opener);
  if (opener && !isValue) return { entity: opener, subject: opener };
  return place < 0 && !isValue ? {} : { entity, subject: own };
}

function attributeOf(
  claim: string,
  subject: string,
  tokens: Token[],
  { attribute: tagged }: Labels,
  { registry, isTrained }: Occasion,
): { predicate: string; value: string } | undefined {
  const spelled = attributeIn(claim, subject, registry);
  // The selector cuts its own attributes better, and knows that "I live in fear" names no home.
  const defers =
    isTrained &&
    LEARNED.has(spelled?.predicate.name ?? '') &&
    !isNegated(tokens) &&
    (tagged || (spelled?.predicate.cardinality === 'one' && !/^\p{Lu}/u.test(spelled.value)));
  if (spelled && !defers) return { predicate: spelled.predicate.name, value: spelled.value };
  // "X's sister lives in Oslo" says nothing of X's home, though "X's wife is Ana" does give a tie of X's.
  const head = tokens.slice(
    0,
    // A claim spells out its contractions, so "'s" is no verb, whatever the tagger thinks.
    until(tokens, (token, index) => is(token, 'VERB', 'AUX') && token.start !== tokens[index - 1]?.start),
  );
  const isAnothers =
    head.some(isCompanion) &&
    !head.some((token) => says(token, 'and')) &&
    NAMED_BY[tagged?.predicate ?? ''] !== 'person';
  return tagged && !isAnothers && claim.includes(tagged.value) ? tagged : undefined;
}

/**
 * The value of a claim such as "The default port is 8080", where a definite thing is given a number, a name or a date.
 * Its attribute stays unnamed. The same words with another value are enough to know a rival, in another scope too.
 */
function settingOf(
  claim: string,
  tokens: Token[],
  subject: string | undefined,
): Pick<Draft, 'value' | 'cardinality'> {
  const isValue = (token: Token): boolean => is(token, 'NUM', 'NAME', 'CODE', 'DATE');
  const verb = until(tokens, (token) => is(token, 'VERB', 'AUX'));
  const first = until(tokens, isValue, verb);
  const value = tokens.slice(
    first,
    until(tokens, (token) => !isValue(token), first),
  );
  const head = tokens.slice(0, verb);
  const isThing = says(head[0], 'the') || head.some((token) => is(token, 'OF'));
  const isPerson =
    head.some(isCompanion) ||
    claim.slice(0, tokens[verb]?.start).trim().toLowerCase() === subject?.toLowerCase();
  const takesOne = says(tokens[verb], 'is') || (is(value[0], 'NUM') && hasForm(tokens[verb], 'third'));
  if (!isThing || isPerson || !takesOne || value.length === 0 || first - verb > 3) return {};
  return { value: claim.slice(value[0]?.start, value.at(-1)?.end), cardinality: 'one' };
}

/** Whether the main verb is denied. */
function isNegated(tokens: Token[]): boolean {
  const verb = until(tokens, (token) => is(token, 'VERB', 'AUX'));
  const end = until(tokens, (token) => !is(token, 'AUX', 'ADV', 'NOT') && !says(token, 'no longer'), verb);
  return tokens.slice(0, end + 1).some((token) => is(token, 'NOT') || says(token, 'no'));
}

/** The start of the period, on the speaker's own clock. */
function validTimeOf(
  { first, precision }: DateMention,
  said: string | undefined,
): Pick<Draft, 'validAt' | 'precision'> {
  const offsetMinutes = (said && parseInstant(said)?.offsetMinutes) || 0;
  const ms = Date.parse(first) - offsetMinutes * 60_000;
  return { validAt: offsetMinutes === 0 ? first : formatInstant({ ms, offsetMinutes }), precision };
}

function valenceOf(tokens: Token[], negated: boolean): number {
  const feelings = tokens.flatMap(({ word }) => VALENCE.get(word) ?? VALENCE.get(baseOf(word)) ?? []);
  const balance = feelings.reduce((sum, feeling) => sum + ((feeling === 'pleasant') === negated ? -1 : 1), 0);
  return VALENCE_OF_A_WORD * Math.max(-2, Math.min(2, balance));
}

function keyNounsOf(tokens: Token[]): string[] {
  const nouns = tokens.filter((token) => is(token, 'NOUN')).map(({ word }) => singular(word));
  return [...new Set(nouns)]
    .filter((noun) => noun !== UNNAMED_USER && noun.length <= CONCEPTS.longest)
    .slice(0, CONCEPTS.most);
}
