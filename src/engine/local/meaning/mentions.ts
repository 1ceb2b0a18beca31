import { namesAlternative } from '../../../english/categorized.js';
import { is, isIn, isOwner, render, says, type Token, until } from '../../../english/token.js';
import { ATTRIBUTES } from '../../../english/vocabulary/attributes.js';
import { NAME_ENDINGS, PETS, REGIONS, WORK } from '../../../english/vocabulary/nouns.js';
import { HUMAN_VERBS } from '../../../english/vocabulary/verbs.js';
import { isCompanion, isTitle } from '../../../english/word-classes.js';
import type { Mention } from '../../../memory/records/statement.js';
import type { EntityType } from '../../../memory/vocabulary.js';
import type { Frame } from './frame.js';
import { isMeasure } from './measures.js';

/** As much as the ledger stores. */
export const LONGEST_NAME = 80;
const MOST_MENTIONS = 32;

/** The named people, places, organizations and projects in a claim, typed by the words around them. */
export function mentionsOf(frame: Frame): Mention[] {
  const { tokens } = frame;
  const mentions = new Map<string, Mention>();
  for (let start = until(tokens, isName); start < tokens.length; ) {
    const end = endOfName(tokens, start);
    const run = tokens.slice(start, end);
    const name = render(run);
    const isJargon = run.length === 1 && isIn(run[0], WORK);
    if (!isJargon && name.length > 1 && name.length <= LONGEST_NAME) {
      const type = typeByName(run, frame) ?? typeByContext(run, frame, tokens[start - 1], tokens[end]);
      mentions.set(name, { name, type, aliases: [] });
    }
    start = until(tokens, isName, end);
  }
  return [...mentions.values()].slice(0, MOST_MENTIONS);
}

function isName(token: Token): boolean {
  return is(token, 'NAME') && !isOwner(token) && !isMeasure(token);
}

/** A name takes in the "of" of "Bank of Ireland" and the number of "Locker 21". */
function endOfName(tokens: Token[], start: number): number {
  const joinsNames = (index: number): boolean =>
    says(tokens[index], 'of &') && isIn(tokens[index - 1], NAME_ENDINGS) && is(tokens[index + 1], 'NAME');
  const end = until(tokens, (token, index) => !isName(token) && !joinsNames(index), start);
  return /^\d{1,3}$/.test(tokens[end]?.word ?? '') && !is(tokens[end + 1], 'NOUN') ? end + 1 : end;
}

/** By its last word, the attribute whose value it is, or a list of places. */
function typeByName(name: Token[], { slots }: Frame): EntityType | undefined {
  const text = render(name);
  const attribute = slots.find((one) => one.attribute && one.text.includes(text))?.attribute;
  return (
    (name.length > 1 ? NAME_ENDINGS.get(name.at(-1)?.word ?? '') : undefined) ??
    ATTRIBUTES[attribute ?? '']?.names ??
    (REGIONS.has(text.toLowerCase()) ? 'location' : undefined)
  );
}

function typeByContext(name: Token[], frame: Frame, before?: Token, after?: Token): EntityType {
  const { clause, slots, atWork, attitude } = frame;
  const role = says(before, 'is called named') ? clause.subject.at(-1) : before;
  if (isCompanion(role)) return isIn(role, PETS) ? 'other' : 'person';
  if (isTitle(name[0])) return 'person';
  if (namesAlternative(name)) return 'other';
  if (says(before, 'project') || says(name[0], 'project') || says(after, 'project app repo service roadmap'))
    return 'project';
  if (isIn(after, HUMAN_VERBS)) return 'person';
  if (clause.subject[0]?.text === name[0]?.text)
    return atWork && !attitude && !slots.some(({ personal }) => personal) ? 'project' : 'person';
  if (atWork) return 'other';
  if (says(before, 'with met')) return 'person';
  return says(before, 'in near visited') ? 'location' : 'other';
}
