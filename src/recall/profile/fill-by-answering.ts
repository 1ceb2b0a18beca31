import { nameKey, wholeNames } from '../../memory/records/statement.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { UNNAMED_USER } from '../../memory/vocabulary.js';
import type { AnswerSource, Engine, FieldFiller, FieldRequest } from '../../roles.js';
import { attributeOf, couldFill, nameGivenIn, usesWordingOf } from './claim-wording.js';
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

  // A tag may be mistaken and a wording may mean something else, but seldom both at once.
  const isTagged = attribute !== undefined && statement?.predicate === attribute;
  const tagged = isTagged && usesWordingOf(attribute, text) ? statement.value : undefined;
  const plain = nameGivenIn({ question, attribute }, { text, name }) ?? tagged;
  // Of a list, that may be only the first item.
  if (plain && !many) return { value: plain, confidence: 1 };

  const memories = [{ id, text, speaker: name }];
  const reply = await answer({ question: askedAbout(name, question), memories, today }, options);
  const { answer: value, notices } = reply;
  // A whole claim, or a span with its subject in it, is the reader's way of finding nothing.
  const isEmpty = reply.abstain || value.includes(name) || value.length >= text.length - 1;
  if (plain) return { value: !isEmpty && value.startsWith(plain) ? value : plain, confidence: 1, notices };
  // The town where someone lives is not the one that they come from.
  const isOthers =
    attribute && !isTagged && statement?.predicate && nameKey(statement.value ?? '') === nameKey(value);
  return isEmpty || isOthers ? { confidence: 0, notices } : { value, confidence: reply.confidence, notices };
}

function itemsOf(list: string): string[] {
  return list.split(/,? (?:and|or) |, /).map((item) => item.replace(/^(?:an?|some|also) /, ''));
}
