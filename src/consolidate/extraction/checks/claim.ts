import { attributeIn } from '../../../english/attribute-in.js';
import { canBe } from '../../../english/lexicon.js';
import { tag } from '../../../english/tag.js';
import { baseOf, formOf, is, pastAdverbs, tokenize } from '../../../english/tokens.js';
import { VALENCE } from '../../../english/vocabulary.js';
import type { Draft } from '../../../memory/records/statement.js';
import { unescapeXml } from '../../../models/language/prompt-text.js';
import { mentions } from './wording.js';

const SENTENCE_END = /[.!。]["”']?$/;
const STAND_IN = /^(?:the )?(?:user|owner)(?=['’]s | )/i;
const OWN_WORDS = /^(?:I|My)[ '’]/;
const SPEAKERS_VERB = /(?<=\b(?:i|we) )\p{L}+/giu;
const DENIAL = /^(not|no longer|none|nothing)(?: (.*))?$/i;
const PREPOSITION = / (?:to|in|at|of|on|with|from|for|by|as)$/;

interface Claim {
  claim: string;
  value?: string;
}

/**
 * A reply's content as a claim that stands alone. We ask for a sentence, but the format also allows what
 * follows its subject, such as "moved to Seattle", and a bare value, such as "Seattle" under `lives_in`.
 * `said` is the text that it was drawn from.
 */
export function claimOf(
  fact: { content: string; value?: string },
  { entity, predicate, objectEntity }: Pick<Draft, 'entity' | 'predicate' | 'objectEntity'>,
  said = '',
): Claim {
  const content = unescapeXml(fact.content);
  const value = fact.value && unescapeXml(fact.value);
  if (!entity || !predicate || isSentenceAbout(content, entity, predicate)) return { claim: content, value };

  const subject = /^(?!the |my |our )[a-z ]+$/.test(entity) ? `The ${entity}` : entity;
  const words = predicate.replaceAll('_', ' ');
  const phrase = content.replace(/\.$/, '');
  if (objectEntity)
    return {
      claim: `${subject}'s ${words.replace(/ with$/, '')} with ${objectEntity}: ${phrase}.`,
      value: value ?? phrase,
    };

  if (OWN_WORDS.test(phrase)) return { claim: `${subject} said: "${phrase}."`, value };

  const verbs = (said.match(SPEAKERS_VERB) ?? []).join(' ');
  const completed = completeSentence(subject, phrase, `${words} ${verbs}`);
  if (completed) {
    const read = attributeIn(completed, subject);
    return {
      claim: completed,
      value: value ?? (read?.predicate.name === predicate ? read.value : undefined),
    };
  }
  const opening = openingFor(subject, words, verbs);
  const [, denial, rest = ''] = DENIAL.exec(phrase) ?? [];
  if (denial && opening === `${subject} is ${words}` && rest.startsWith(words)) {
    return { claim: `${subject} is ${uncapitalised(phrase)}.`, value };
  }
  const bare = phrase.toLowerCase().startsWith(`${words} `) ? phrase.slice(words.length + 1) : phrase;
  return { claim: `${denial ? opening.replace(/:?$/, ':') : opening} ${bare}.`, value: value ?? bare };
}

function isSentenceAbout(content: string, entity: string, predicate: string): boolean {
  const isLong = content.split(/\s+/).length > 2;
  if (mentions(content, entity)) return isLong || SENTENCE_END.test(content) || mentions(content, predicate);
  // A whole sentence may call its subject by another name, as a translation does.
  return standsAlone(content, predicate);
}

/** Whether some content is a whole sentence that names its subject, and doesn't open with a pronoun or a verb. */
export function standsAlone(content: string, predicate = ''): boolean {
  return (
    (content.split(/\s+/).length > 2 || content.endsWith('。')) &&
    SENTENCE_END.test(content) &&
    !/^(?:I|My|He|She|They)\b/.test(content) &&
    !opensWithVerb(content, predicate)
  );
}

/** Makes a sentence of a phrase that lacks only its subject, such as "moved to Seattle". Undefined for any other phrase. */
function completeSentence(subject: string, phrase: string, verbs: string): string | undefined {
  const rest = phrase.replace(STAND_IN, '');
  if (rest !== phrase && (/^['’]/.test(rest) || opensWithVerb(rest.trim(), rest)))
    return `${subject}${rest}.`;
  return opensWithVerb(phrase, verbs) ? `${subject} ${uncapitalised(phrase)}.` : undefined;
}

/** The opening of a sentence for a bare value, such as "Maya lives in" or "Maya's children:". */
function openingFor(subject: string, words: string, verbs: string): string {
  if (PREPOSITION.test(words))
    return `${subject} ${opensWithVerb(`${words} it`, words) ? '' : 'is '}${words}`;
  if (!opensWithVerb(`${words.split(' ')[0]} the thing`, verbs)) return `${subject}'s ${words}:`;
  return `${subject} ${words}${words.includes(' ') ? ':' : ''}`;
}

/**
 * Whether a phrase opens with a verb that could follow a name. "Sports cars" and "smoked salmon" only seem to. So a
 * word that is also a noun must be among the expected `verbs` or express a like or dislike, and a past tense must not
 * be followed by a noun.
 */
function opensWithVerb(phrase: string, verbs: string): boolean {
  const sentence = `Sam ${uncapitalised(phrase)}`;
  const tokens = tag(tokenize(sentence));
  const at = pastAdverbs(tokens, 1);
  const [first, next] = [tokens[at], tokens[at + 1]];
  if (!first || !next) return false;
  if (is(first, 'AUX')) return true;
  if (!canBe(baseOf(first.word), 'VERB') || !['third', 'past'].includes(formOf(first.word))) return false;
  if (attributeIn(sentence, 'Sam') || VALENCE.has(baseOf(first.word)) || mentions(verbs, first.word))
    return true;
  return formOf(first.word) === 'third' ? !canBe(first.word, 'NOUN') : !is(next, 'NOUN', 'NAME');
}

function uncapitalised(phrase: string): string {
  return phrase.replace(/^\p{Lu}(?=\p{Ll})/u, (letter) => letter.toLowerCase());
}
