import { isProgressive, tenseOf, verbOf } from '../english/clause.js';
import { singular } from '../english/inflect.js';
import { categorized, endOfNounPhrase, headOf, isCompanion, isNameLike } from '../english/noun-phrase.js';
import { is, says, type Token, until, wording } from '../english/token.js';
import { ATTRIBUTES } from '../vocabulary/attributes.js';
import { OCCASIONS } from '../vocabulary/concepts.js';
import { byPhrase, phrases } from '../vocabulary/lists.js';
import { NAME_ENDINGS, OCCUPATIONS, WORK } from '../vocabulary/nouns.js';
import type { PlainClause } from './plain-clause.js';
import { isSpeaker, type Reading, type Slot, slot } from './slot.js';
import { conceptsOf, termsOf } from './terms.js';
import { matchVerb } from './verb-phrase.js';

const wordings = (part: 'verbs' | 'nouns'): ReadonlyMap<string, string> =>
  byPhrase(
    Object.fromEntries(Object.entries(ATTRIBUTES).map(([name, wording]) => [name, wording[part] ?? ''])),
  );
const [BY_VERB, BY_NOUN] = [wordings('verbs'), wordings('nouns')];

const SCHOOL =
  /\b(?:school|primary|secondary|elementary|high|academy|college|university|uni|nursery|kindergarten)\b/;
const CLUB = /\b(?:club|gym|fitness|choir|band|society|league|church|party|union|harriers|runners)\b/;
const FOR_GOOD = /\b(?:for good|these days|nowadays|no longer|any ?more|still|since|for \S+ (?:year|month))/;

interface Found {
  attribute: string;
  /** Starts with the value. */
  tokens: Token[];
  doubtful?: boolean;
  /** It may only be where someone is for the day. */
  passing?: boolean;
}

function phraseAt(tokens: Token[], from = 0): Token[] {
  const start = until(tokens, (token) => !is(token, 'ADV', 'NOT'), from);
  return tokens.slice(start, endOfNounPhrase(tokens, start));
}

function isOccupation(phrase: Token[]): boolean {
  const head = singular(phrase.at(-1)?.word ?? '');
  return OCCUPATIONS.has(head) || /(?:ologist|ician)$/.test(head);
}

/** "X's employer is V", "X changed their address to V". */
function byNoun(clause: PlainClause, { changed }: Reading): (Found & { holder: Token[] })[] {
  const named = changed?.object.length ? changed.object : clause.subject;
  const start = named.findLastIndex((token) => is(token, 'OF', 'POSS')) + 1;
  const noun = wording(
    named.slice(start).filter((token) => !says(token, 'new current the own') && !is(token, 'ADV')),
  );
  const attribute =
    BY_NOUN.get(wording(named.slice(start))) ?? BY_NOUN.get(noun) ?? BY_NOUN.get(singular(noun));
  const owned = start > 0 || named !== clause.subject || (attribute !== undefined && !is(named[0], 'DET'));
  if (!attribute || !owned || (!changed && verbOf(clause) !== 'be')) return [];

  const rest = changed?.target ?? clause.rest;
  const at = until(rest, (token) => !is(token, 'ADV', 'NOT'));
  const isPlace = says(rest[at], 'in at with');
  if (!isPlace && !changed && says(named.at(-1), 'flat apartment house')) return [];
  if (isPlace && attribute !== 'lives_in' && !says(named.at(-1), 'job')) return [];
  const tokens = rest.slice(isPlace ? at + 1 : at);
  const fits =
    attribute === 'occupation'
      ? isPlace || isOccupation(phraseAt(tokens)) || says(named.at(-1), 'title')
      : /^(?:age|studies|name)$/.test(attribute) ||
        phraseAt(tokens).some((token) => isNameLike(token) || is(token, 'NUM')) ||
        categorized(phraseAt(tokens)).length > 0;
  const holder = named === clause.subject ? named.slice(0, start) : clause.subject;
  return fits
    ? [{ attribute: isPlace && attribute === 'occupation' ? 'works_at' : attribute, tokens, holder }]
    : [];
}

/** "X works at V", and the looser "X is at V these days". */
function byVerb(clause: PlainClause, { words }: Reading): Found[] {
  const { rest } = clause;
  const verb = verbOf(clause);
  const matched = matchVerb(clause, BY_VERB);
  const isPupil = matched?.phrase === 'start at' && SCHOOL.test(wording(phraseAt(matched.after)));
  // One stays in a hotel, as well as where one lives.
  const doubtful = matched?.phrase === 'stay in' && isProgressive(clause);
  if (doubtful && /\b(?:for|until|this|next|during)\b/.test(words)) return [];
  if (matched && !isPupil)
    return [{ attribute: BY_VERB.get(matched.phrase) ?? '', tokens: matched.after, doubtful }];

  const at = until(
    rest,
    (token, index) =>
      !is(token, 'ADV', 'NOT') && !(says(token, 'over down') && says(rest[index + 1], 'in at')),
  );
  const object = phraseAt(rest);
  const isPastime = object.some((token) =>
    says(
      token,
      'part-time keen amateur avid hobby hobbyist volunteer aspiring good bad terrible decent nervous new',
    ),
  );
  if (
    /^(?:be|become)$/.test(verb) &&
    (isOccupation(object) || /\bby (?:trade|profession)\b/.test(words)) &&
    !isPastime &&
    !says(rest[at + object.length], 'of for to')
  )
    return [{ attribute: 'occupation', tokens: rest }];
  if (
    /^(?:be|turn)$/.test(verb) &&
    is(object[0], 'NUM') &&
    /^(?:|years? old|year-old)$/.test(
      wording(rest.slice(at + 1, at + 3).filter((token) => !is(token, 'ADV', 'DATE'))),
    )
  )
    return [{ attribute: 'age', tokens: object.slice(0, 1) }];
  const place = says(rest[at], 'to at in with') ? rest.slice(at + 1) : rest;
  const named = phraseAt(place);
  if (
    /^(?:go|attend|be|start|transfer|switch)$/.test(verb) &&
    named.some(isNameLike) &&
    SCHOOL.test(wording(named)) &&
    (verb !== 'go' || tenseOf(clause) === 'present')
  )
    return [{ attribute: 'studies_at', tokens: place }];
  if (named.length === 0 || !named.every(isNameLike)) return [];
  if ((verb === 'join' && !CLUB.test(wording(named))) || (verb === 'leave' && says(rest[0], 'for')))
    return [{ attribute: 'works_at', tokens: place }];
  const isWhereabouts =
    says(rest[at], 'in at') && (named.length === place.length || says(place[named.length], ','));
  const lasts = FOR_GOOD.test(words) || /(?<!right |for )\bnow\b/.test(words);
  if (
    verb !== 'be' ||
    place === rest ||
    !(lasts || isWhereabouts) ||
    NAME_ENDINGS.get(named.at(-1)?.word ?? '') === 'location'
  )
    return [];
  return [
    {
      attribute: says(rest[at], 'in') ? 'lives_in' : 'works_at',
      tokens: place,
      doubtful: says(rest[at], 'in') && !FOR_GOOD.test(words),
      passing: !lasts,
    },
  ];
}

/** A job is often told in one breath: "a nurse at Mercy", "at Mercy as a nurse". */
function alongside({ attribute, tokens }: Found): Found[] {
  const [link, other] =
    attribute === 'occupation'
      ? ['at for with', 'works_at']
      : attribute === 'works_at'
        ? ['as', 'occupation']
        : attribute === 'address'
          ? ['in', 'lives_in']
          : [];
  const at = until(tokens, (token) => says(token, link ?? ''));
  const rest = says(tokens[at + 1], 'of') ? [] : tokens.slice(at + 1);
  return other && (other === 'occupation' ? rest.length > 0 : phraseAt(rest).some(isNameLike))
    ? [{ attribute: other, tokens: rest }]
    : [];
}

function valueIn({ attribute, tokens }: Found): Token[] | undefined {
  let value = phraseAt(tokens);
  const named = until(tokens, (token, index) => says(tokens[index - 1], 'in') && isNameLike(token));
  if (attribute === 'lives_in' && !value.some(isNameLike) && named < tokens.length)
    value = phraseAt(tokens, named);
  if (value.length === 0 || (attribute === 'age') !== (is(value[0], 'NUM') && value.length === 1))
    return undefined;
  if (attribute === 'address' && !value.some((token) => isNameLike(token) || is(token, 'NUM')))
    return undefined;
  // "Moved to Postgres" and "moved to the platform team" are no house moves.
  const isTool =
    categorized(value).some(({ category }) => category !== 'car' && category !== 'colour') ||
    WORK.has(headOf(value) ?? '') ||
    is(value[0], 'CODE');
  return attribute === 'lives_in' && isTool ? undefined : value;
}

/** Reads a clause as a value of one of a person's well-known attributes. */
export function attributeSlots(clause: PlainClause, reading: Reading): Slot[] {
  const { subject, rest, lead } = clause;
  const isPerson =
    isSpeaker(subject) ||
    subject.some(isCompanion) ||
    (subject.length > 0 && subject.every((token) => is(token, 'NAME')));
  const nouns = byNoun(clause, reading);
  const found =
    nouns.length > 0
      ? nouns
      : isPerson
        ? byVerb(clause, reading).map((one) => ({ ...one, holder: subject }))
        : [];

  return found.flatMap(({ holder, ...first }) =>
    [first, ...alongside(first)].flatMap((one) => {
      const value = valueIn(one);
      if (!value || (one.attribute === 'drives' && isProgressive(clause) && !reading.words.includes('now')))
        return [];
      const { attribute, doubtful, passing } = one;
      const occasions = [...rest, ...lead].filter(
        (token, index, all) =>
          !value.includes(token) &&
          OCCASIONS.has(singular(token.word)) &&
          !says(all[index - 1], 'of since from'),
      );
      const isName =
        value.some(isNameLike) ||
        categorized(value).length > 0 ||
        !is(value[0], 'DET', 'POSS') ||
        attribute === 'occupation';
      const made = slot([], value, passing ? 'several' : 'one', {
        attribute,
        doubtful,
        label: attribute,
        type: isName ? 'name' : 'kind',
        personal: true,
        category: undefined,
      });
      const noun = conceptsOf(phrases(ATTRIBUTES[attribute]?.nouns ?? '').slice(0, 1));
      return [
        {
          ...made,
          topic: [...termsOf(isSpeaker(holder) ? [] : holder), ...noun, ...termsOf(occasions)],
          head: attribute,
        },
      ];
    }),
  );
}
