import { limits } from '../memory/limits.js';
import type { Mention } from '../memory/records/statement.js';
import type { EntityType } from '../memory/vocabulary.js';
import { tag } from './tag.js';
import { is, isCompanion, isIn, isTitle, says, type Token, tokenize, until } from './tokens.js';
import { NAME_ENDINGS, PETS } from './vocabulary.js';

export const LONGEST_NAME = 80;

/** Finds the named entities in a text, and guesses the type of each from the words beside it. */
export function mentionsIn(text: string, { atWork = false, tokens = tag(tokenize(text)) } = {}): Mention[] {
  const mentions = new Map<string, Mention>();
  const isName = (token: Token): boolean => is(token, 'NAME');
  for (let start = until(tokens, isName); start < tokens.length; ) {
    const end = endOfName(tokens, start);
    const name = text.slice(tokens[start]?.start, tokens[end - 1]?.end).replace(/['’]s$/, '');
    if (name.length > 1 && name.length <= LONGEST_NAME && !mentions.has(name))
      mentions.set(name, { name, type: typeOf(tokens, start, end, atWork), aliases: [] });
    start = until(tokens, isName, end);
  }
  return [...mentions.values()].slice(0, limits.mentions);
}

/** The index after a name's last token. A name includes the "of" in "Bank of Ireland" and the number in "Locker 21". */
function endOfName(tokens: Token[], start: number): number {
  const joinsNames = (index: number): boolean =>
    says(tokens[index], 'of &') && isIn(tokens[index - 1], NAME_ENDINGS) && is(tokens[index + 1], 'NAME');
  const end = until(tokens, (token, index) => !is(token, 'NAME') && !joinsNames(index), start);
  return /^\d{1,3}$/.test(tokens[end]?.word ?? '') && !is(tokens[end + 1], 'NOUN') ? end + 1 : end;
}

function typeOf(tokens: Token[], start: number, end: number, atWork: boolean): EntityType {
  const [before, after] = [tokens[start - 1], tokens[end]];
  const byEnding = end - start > 1 ? NAME_ENDINGS.get(tokens[end - 1]?.word ?? '') : undefined;
  if (byEnding) return byEnding;
  const role = says(before, 'is called named') ? tokens.slice(0, start).findLast(isCompanion) : before;
  if (isCompanion(role)) return isIn(role, PETS) ? 'other' : 'person';
  if (isTitle(tokens[start])) return 'person';
  if (
    says(before, 'project') ||
    says(tokens[start], 'project') ||
    says(after, 'project app repo service roadmap')
  )
    return 'project';
  if (start === 0) return atWork && says(after, 'is runs uses') ? 'project' : 'person';
  if (atWork) return 'other';
  if (says(before, 'with met')) return 'person';
  return says(before, 'in near visited') ? 'location' : 'other';
}
