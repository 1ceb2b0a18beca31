import { SEEDED } from '../../english/attribute-in.js';
import { phrases } from '../../english/grammar.js';
import { canBe } from '../../english/lexicon.js';
import { attributeAsked, formOf, outlookOf } from '../../english/question-form.js';
import { tag } from '../../english/tag.js';
import { baseOf, is, thirdPerson, tokenize, until } from '../../english/tokens.js';
import { ATTRIBUTES, SYNONYMS } from '../../english/topics.js';
import { PETS, RELATIONS } from '../../english/vocabulary.js';
import { nameKey, wholeNames } from '../../memory/records/statement.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { NEGATION } from '../../memory/text/modality.js';
import { type Kind, UNNAMED_USER } from '../../memory/vocabulary.js';
import type { AnswerSource, Engine, FieldFiller, FieldRequest } from '../../roles.js';
import { askedAbout } from './field-question.js';

/**
 * An answer's confidence is half how sure the reader is, and half how much of the question the claim covers.
 * So a value needs most of both.
 */
const SURE = 0.8;

/** Values that are this close in confidence are rivals, and a field of one value takes neither. */
const RIVAL_MARGIN = 0.1;

/** The reader was trained on texts about named people, and is much less sure of "I" or "the user". */
const STAND_INS = ['Alex', 'Robin', 'Morgan'];

interface Reading {
  value?: string;
  confidence: number;
  notices?: string[];
}

/**
 * Fills a field with an engine that can only answer questions. Such an engine finds some answer in most texts, so each
 * claim is screened first, and then read by itself.
 */
export function fillByAnswering(answer: Engine['answer']): FieldFiller {
  return async (request, options) => {
    const readings = [];
    for (const memory of request.memories)
      readings.push({ ...(await readClaim(answer, request, memory, options)), citations: [memory.id] });
    const most = Math.max(...readings.map(({ confidence }) => confidence));
    const values = readings.flatMap(({ value, confidence, citations }) => {
      if (value === undefined || confidence < SURE) return [];
      if (request.many) return itemsOf(value).map((item) => ({ value: item, citations }));
      return confidence > most - RIVAL_MARGIN ? { value, citations } : [];
    });
    return { values, notices: [...new Set(readings.flatMap(({ notices = [] }) => notices))] };
  };
}

async function readClaim(
  answer: Engine['answer'],
  { question, many, person, today }: FieldRequest,
  { id, text: claim, statement }: AnswerSource,
  options?: LongRunning,
): Promise<Reading> {
  const name = STAND_INS.find((standIn) => !claim.includes(standIn)) ?? person;
  const text = claim.replace(person === UNNAMED_USER ? /\bthe user\b/gi : wholeNames([person]), () => name);
  const attribute = attributeOf(question);
  if (!couldFill({ question, attribute }, { text, name, kind: statement?.kind })) return { confidence: 0 };

  // The stored value is trusted only if both the predicate and the wording point to this attribute.
  const isTagged = attribute !== undefined && statement?.predicate === attribute;
  const tagged = isTagged && usesWordingOf(attribute, text) ? statement.value : undefined;
  const plain = nameGivenIn({ question, attribute }, { text, name }) ?? tagged;
  // Of a list, that may be only the first item.
  if (plain && !many) return { value: plain, confidence: 1 };

  const memories = [{ id, text, speaker: name }];
  const reply = await answer({ question: askedAbout(name, question), memories, today }, options);
  const { answer: value, notices } = reply;
  // When the reader finds no answer, it returns the whole claim or a span that includes the subject.
  const isEmpty = reply.abstain || value.includes(name) || value.length >= text.length - 1;
  if (plain) return { value: !isEmpty && value.startsWith(plain) ? value : plain, confidence: 1, notices };
  // The value of another attribute is refused: the town where someone lives is not their hometown.
  const isOthers =
    attribute && !isTagged && statement?.predicate && nameKey(statement.value ?? '') === nameKey(value);
  return isEmpty || isOthers ? { confidence: 0, notices } : { value, confidence: reply.confidence, notices };
}

function itemsOf(list: string): string[] {
  return list.split(/,? (?:and|or) |, /).map((item) => item.replace(/^(?:an?|some|also) /, ''));
}

/** Words that put a thing in the future or in doubt. A field that asks for such things has one of them too. */
const INTENDED =
  /\b(?:will|would|might|may(?! \d)|could|maybe|perhaps|probably|(?:going|moving|about) to|(?:think|dream)\w* (?:of|about)|consider\w*|want\w*|hop(?:e|es|ing)|plan(?:s|ned|ning)|wish\w*|intend\w*|aim\w*|goals?|appl(?:ies|ied|ying)|interview\w*|looking|learning|next|upcoming)\b/i;
const OVER = /\b(?:used to|former\w*|previous\w*|ex|quit|left|sold|stopped|gave up)\b/i;

const NAME =
  /^(?:(?:an?|the|now|called|named) )*(\p{Lu}[\p{L}\p{N}&'’-]*(?: [\p{Lu}\p{N}][\p{L}\p{N}&'’-]*){0,4})(.*)/u;
/** What may follow a value: the end of the clause, or a phrase such as "since May" or "as a nurse". */
const AFTER_VALUE = /^(?:[.;]|$| (?:now|as|since|from(?= \d)|these days)\b)/;

/** No wording of an attribute is longer than this, so a long claim costs no more than a short one. */
const LONGEST_WORDING = 80;

const ASKS_FOR_OWN = /^wh(?:at|o) (?:is|are) my (?:current |known )?([\p{L} ]+)\?$/iu;

interface Field {
  /** In the first person. */
  question: string;
  /** The common attribute that it plainly asks for. */
  attribute?: string;
}

interface Claim {
  text: string;
  /** What the text calls the person. */
  name: string;
  kind?: Kind;
}

/** Whether a claim is of the right person and the right time to fill a field, whatever a reader would find in it. */
function couldFill(field: Field, claim: Claim): boolean {
  const { question, attribute } = field;
  const { text, kind } = claim;
  if (!isOfSameOwner(field, claim)) return false;
  if (INTENDED.test(text)) return INTENDED.test(question);
  if (formOf(question) === 'yes-no') return true;
  if (NEGATION.test(text.split(/[,;]| but /)[0] ?? '') !== NEGATION.test(question)) return false;
  if (outlookOf(question) !== 'present' || INTENDED.test(question) || /\b(?:last|recent)/.test(question))
    return true;
  // "Moved to Austin" is an event that settles where someone lives, and "flew to Oslo" is not.
  return (
    !OVER.test(text) && (kind !== 'event' || (attribute !== undefined && usesWordingOf(attribute, text)))
  );
}

/** "Ana's brother works at Google" can fill only a field that names her brother, and no other claim can fill that one. */
function isOfSameOwner({ question, attribute }: Field, { text, name }: Claim): boolean {
  const tokens = tag(tokenize(text));
  const subject = tokens.slice(
    0,
    until(tokens, (token) => is(token, 'AUX', 'VERB')),
  );
  const isAnothers = is(subject[0], 'NAME') && !subject.some((token) => token.text === name);
  if (/\b(?:I|my|me)\b/i.test(question) && (isAnothers || !text.includes(name))) return false;

  const asked = lemmasOf(`${question} ${ATTRIBUTES[attribute ?? '']?.nouns ?? ''}`).flatMap(withKinds);
  const owners = lemmasOf(subject.map((token) => token.text).join(' ')).filter(
    (word) => RELATIONS.has(word) || PETS.has(word),
  );
  return owners.every((owner) => asked.includes(owner));
}

/** A word, and the narrower ones that it stands for. */
function withKinds(word: string): string[] {
  const narrower: Record<string, Iterable<string>> = {
    pet: PETS,
    child: ['son', 'daughter', 'baby'],
    sibling: ['brother', 'sister'],
    parent: ['mother', 'father'],
    partner: ['wife', 'husband', 'spouse'],
  };
  return [word, ...(Object.hasOwn(narrower, word) ? (narrower[word] ?? []) : [])];
}

/** Whether a claim has one of the usual ways to state an attribute. */
function usesWordingOf(attribute: string, text: string): boolean {
  const registered = [attribute, ...(SEEDED(attribute)?.aliases ?? [])].join(', ').replaceAll('_', ' ');
  const { verbs = '', nouns = registered } = ATTRIBUTES[attribute] ?? {};
  const said = ` ${lemmasOf(text).join(' ')} `;
  return phrases(`${verbs}, ${nouns}`)
    .filter(Boolean)
    .some((way) => said.includes(` ${lemmasOf(way).join(' ')} `));
}

/** The name that follows a field's usual wording: "Ana banks with Monzo", "Ana's boss is Priya", "Ana's cat Mons". */
function nameGivenIn({ question, attribute }: Field, { text, name }: Claim): string | undefined {
  const { verbs = '', nouns } = ATTRIBUTES[attribute ?? ''] ?? {};
  const owned = ownedIn(question);
  const things = nouns ? phrases(nouns) : owned ? withKinds(owned) : [];
  const begins = (ways: string[], lead: string): boolean =>
    ways.some((way) => lemmasOf(`${name} ${way}`).join(' ') === lead);

  for (const { index } of text.slice(0, LONGEST_WORDING).matchAll(/ /g)) {
    const [, value, rest = ''] = NAME.exec(text.slice(index + 1)) ?? [];
    // An adjective is not a name, as in "Ana's wife is French".
    if (!value || canBe(value.toLowerCase(), 'ADJ') || /['’]s$/.test(value)) continue;
    const lead = lemmasOf(text.slice(0, index)).join(' ');
    const beings = things.filter((thing) => RELATIONS.has(thing) || PETS.has(thing));
    if (
      begins(
        beings.flatMap((being) => [`s ${being}`, `have ${being}`, `have get ${being}`]),
        lead,
      )
    )
      return value;
    const ways = [...phrases(verbs), ...things.flatMap((thing) => [`s ${thing} be`, `s ${thing} s name be`])];
    if (AFTER_VALUE.test(rest) && begins(ways.filter(Boolean), lead)) return value;
  }
  return undefined;
}

/** The common attribute of the person that a question asks for. */
export function attributeOf(question: string): string | undefined {
  const { entity, predicate } = attributeAsked(withoutName(question)) ?? {};
  if (!predicate) return predicateNamedIn(question);
  if (entity !== UNNAMED_USER) return undefined;
  // A verb alone is not enough after a noun: "Which medicines do I take?" is not about taking a job.
  return /^wh(?:ere|o)\b/i.test(question) || usesWordingOf(predicate, question) ? predicate : undefined;
}

/** A question that has a registered predicate's name and little else: "my allergies", "What languages do I speak?". */
function predicateNamedIn(question: string): string | undefined {
  const [, kind = '', verb] = /^wh(?:at|ich) (?:([a-z]+) )?(?:do|am) I ([a-z ]+)\?$/i.exec(question) ?? [];
  if (verb === undefined) return SEEDED(ownedIn(question))?.name;
  const predicate = SEEDED(verb) ?? SEEDED(thirdPerson(verb));
  return /^(?:things?)?$/.test(kind) || SEEDED(baseOf(kind)) === predicate ? predicate?.name : undefined;
}

/** The thing that "What is my …?" asks for, in the singular. */
function ownedIn(question: string): string {
  return lemmasOf(ASKS_FOR_OWN.exec(withoutName(question))?.[1] ?? '').join(' ');
}

/** "The name of my employer" is the employer. */
function withoutName(question: string): string {
  return question.replace(/the names? of (?=my )|['’]s? names?(?=\?)/, '');
}

function lemmasOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}-]+/gu) ?? [];
  return words
    .filter((word) => !/^(?:an?|the|new|now|still|currently)$/.test(word))
    .map((word) => SYNONYMS.get(word) ?? SYNONYMS.get(baseOf(word)) ?? baseOf(word));
}
