import {
  asksForSeveral,
  asksHowMany,
  asksWhatAssistantSaid,
  asksWhen,
  inFirstPerson,
} from '../english/question.js';
import type { Binding } from '../ledger/binding.js';
import { otherNames } from '../ledger/entity-names.js';
import { isModelFailure } from '../memory/errors.js';
import { DAY_MS } from '../memory/time.js';
import type { Kind } from '../memory/vocabulary.js';
import type { Embedding, Encoders } from '../models/encoder-interfaces.js';
import type { OutputOf } from '../roles.js';
import type { Segment } from '../storage/search/segment.js';
import { pairTerms, topicTerms, wordsOf } from '../storage/search/words.js';

/** Each term costs a pass over its occurrences. */
const MOST_TERMS = 64;

/** What a question asks for, in the forms that ranking uses. */
export interface ParsedQuery {
  /** The question as the speakers whom it names would put it, which is how their messages are worded. */
  firstPerson: string;
  terms: string[];
  pairs: string[];
  /** The speakers whom it names. Their names select speakers, and are not searched for as words. */
  speakers: ReadonlySet<string>;
  /** Those of them who are named first, whom the question is usually about. */
  chiefSpeakers: ReadonlySet<string>;
  speakerTerms: string[];
  /** The terms of each alias of an entity that it names. */
  aliases: string[][];
  period: { start: number; end: number } | undefined;
  kinds: Kind[];
  wantsTime: boolean;
  wantsNumber: boolean;
  wantsSeveral: boolean;
  wantsAssistant: boolean;
}

export function analyseQuery(
  question: string,
  parsed: OutputOf<'query'>,
  knownSpeakers: Segment['speakers'],
): ParsedQuery {
  const speakers = speakersNamed(question, knownSpeakers);
  const speakerTerms = topicTerms([...speakers].join(' '));
  const isSpeaker = (term: string): boolean => speakerTerms.includes(term);
  const withoutSpeakers = (terms: string[]): string[] => terms.filter((term) => !isSpeaker(term));

  const topical = topicTerms([question, ...parsed.expanded_queries].join('\n'));
  const coreTerms = topicTerms(withoutFraming(question));
  const framing = new Set(topicTerms(question).filter((term) => !coreTerms.includes(term)));
  const unframed = withoutSpeakers(topical).filter((term) => !framing.has(term));
  const firstNamed = coreTerms.find(isSpeaker) ?? '';
  const choices = [unframed, withoutSpeakers(topical), topical, wordsOf(question).map(({ term }) => term)];
  return {
    firstPerson:
      unframed.length > 0 ? inFirstPerson(question, (word) => topicTerms(word).some(isSpeaker)) : question,
    terms: [...new Set(choices.find((terms) => terms.length > 0))].slice(0, MOST_TERMS),
    pairs: [...new Set(pairTerms(withoutSpeakers(coreTerms)))].slice(0, MOST_TERMS),
    speakers,
    chiefSpeakers: new Set([...speakers].filter((speaker) => topicTerms(speaker).includes(firstNamed))),
    speakerTerms,
    aliases: [],
    period: periodOf(parsed.temporal_constraints),
    kinds: parsed.type_filters,
    wantsTime: asksWhen(question),
    wantsSeveral: asksForSeveral(question),
    wantsNumber: asksHowMany(question),
    wantsAssistant: asksWhatAssistantSaid(question),
  };
}

/** The words of a question that may be names. Where the writer uses capitals, "mark the date" doesn't name Mark. */
function withoutCommonWords(question: string): string {
  return /.\p{Lu}/u.test(question) ? question.replace(/(?<![\p{L}\p{N}])\p{Ll}\p{L}*/gu, '') : question;
}

/** The known speakers whom a question names. A first or a last name is enough. */
function speakersNamed(question: string, known: Segment['speakers']): Set<string> {
  const [all, capitals] = [new Set(topicTerms(question)), new Set(topicTerms(withoutCommonWords(question)))];
  const named = new Set<string>();
  for (const [speaker, parts] of known) {
    const written = /^\p{Lu}/u.test(speaker) ? capitals : all;
    if (written.has(parts[0] ?? '') || written.has(parts.at(-1) ?? '')) named.add(speaker);
  }
  return named;
}

function periodOf({ after, before }: OutputOf<'query'>['temporal_constraints']): ParsedQuery['period'] {
  const [first, last] = [Date.parse(after ?? ''), Date.parse(before ?? '')];
  if (Number.isNaN(first) && Number.isNaN(last)) return undefined;
  return {
    start: Number.isNaN(first) ? Number.NEGATIVE_INFINITY : first,
    end: Number.isNaN(last) ? Number.POSITIVE_INFINITY : last + DAY_MS,
  };
}

const OUR_TALKS =
  '(?:all )?(?:our|my|the|all) (?:(?:previous|earlier|past|last|recent) )?(?:conversation|chat|discussion|session)s?';

/** Words that frame a question, such as "remind me", and that its answer would not contain. */
const FRAMING = new RegExp(
  [
    String.raw`\b(?:can|could|would|will) you (?:please )?(?:(?:tell|remind|give|show|walk) me(?: through)?|list|explain|provide)?`,
    String.raw`\b(?:do you (?:remember|recall|know)|I was wondering|remind me|tell me)\b`,
    String.raw`\b(?:an? (?:\w+ )?summary of|summari[sz]e)\b`,
    String.raw`\b(?:in|from|across|throughout|through|over|during|based on|to) ${OUR_TALKS}\b`,
    String.raw`\b(?:kinds?|types?|sorts?) of\b`,
    String.raw`\b(?:mention(?:s|ed)?|brought up)\b`,
    String.raw`(?<=\bhow )many\b(?: different\b)?`,
  ].join('|'),
  'gi',
);

function withoutFraming(question: string): string {
  return question.replace(FRAMING, '').replace(/ {2,}/g, ' ').trim();
}

const WORD = /[\p{L}\p{N}][\p{L}\p{N}+#-]*/gu;

/** Widens a query to the other names of the entities in it. A speaker's alias selects that speaker. */
export async function withAliases(
  binding: Binding,
  query: ParsedQuery,
  { question, names, speakers }: { question: string; names: string[]; speakers: Segment['speakers'] },
): Promise<ParsedQuery> {
  // Single words are tried too, since a search is often typed without capitals.
  const words = withoutCommonWords(question).match(WORD)?.slice(0, MOST_TERMS) ?? [];
  const families = [...(await otherNames(binding, [...names, ...words]))].map(([name, others]) => ({
    others,
    speakers: [...speakersNamed([name, ...others].join(', ').toLowerCase(), speakers)],
  }));
  if (families.length === 0) return query;

  const named = families.flatMap(({ speakers }) => speakers);
  const aliases = families
    .flatMap(({ others, speakers }) => (speakers.length > 0 ? [] : others))
    .map((name) => topicTerms(name))
    .filter((terms) => terms.some((term) => !query.terms.includes(term)));
  return {
    ...query,
    aliases: [...query.aliases, ...aliases],
    terms: [...new Set([...query.terms, ...aliases.flat()])].slice(0, MOST_TERMS),
    speakers: new Set([...query.speakers, ...named]),
    chiefSpeakers:
      query.speakers.size > 1 ? query.chiefSpeakers : new Set([...query.chiefSpeakers, ...named]),
  };
}

export interface EmbeddedQuestion extends Embedding {
  model: string;
  /** The cosine that this model gives unrelated texts. */
  baseline: number;
}

/** A search goes on by keyword when the embedder is missing or fails, and says so. */
export async function embedQuestion(
  encoders: Encoders,
  question: string,
): Promise<{ embedded?: EmbeddedQuestion; notice?: string }> {
  const { model, notice } = await encoders.embedder();
  if (!model) return { notice };
  try {
    const [embedding] = (await model.embed([question.toWellFormed()], 'query')) as [Embedding];
    return { embedded: { ...embedding, model: model.id, baseline: model.baseline ?? 0 } };
  } catch (error) {
    if (!isModelFailure(error)) throw error;
    return { notice: `Searching by keyword only. ${error.message}` };
  }
}
