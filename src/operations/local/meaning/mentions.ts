import type { Mention } from '../../../memory/statement.js';
import type { EntityType } from '../../../memory/vocabulary.js';
import { categorized, isCompanion } from '../english/noun-phrase.js';
import { is, OWNER, render, says, type Token, until } from '../english/token.js';
import { ATTRIBUTES } from '../vocabulary/attributes.js';
import { NAME_ENDINGS, PETS, REGIONS, WORK } from '../vocabulary/nouns.js';
import { HUMAN_VERBS } from '../vocabulary/verbs.js';
import type { Frame } from './frame.js';
import { measuresOf } from './measures.js';

function typeOf(
  frame: Frame,
  name: Token[],
  before: Token | undefined,
  after: Token | undefined,
): EntityType {
  const text = render(name);
  const attribute = frame.slots.find((slot) => slot.attribute && slot.text.includes(text))?.attribute;
  const byAttribute = attribute && ATTRIBUTES[attribute]?.names;
  const byEnding = name.length > 1 ? NAME_ENDINGS.get(name.at(-1)?.word ?? '') : undefined;
  if (byEnding ?? byAttribute) return (byEnding ?? byAttribute) as EntityType;
  if (REGIONS.has(text.toLowerCase())) return 'location';
  const role = [before, ...(says(before, 'is called named') ? frame.clause.subject.slice(-1) : [])].find(
    isCompanion,
  );
  if (role) return PETS.has(role.word) ? 'other' : 'person';
  if (/^(?:dr|mr|mrs|ms|prof)\b/.test(name[0]?.word ?? '')) return 'person';
  if (categorized(name).length > 0) return 'other';
  if (says(before, 'project') || says(name[0], 'project') || says(after, 'project app repo service roadmap'))
    return 'project';
  if (frame.clause.subject[0]?.text === name[0]?.text || HUMAN_VERBS.has(after?.word ?? '')) {
    return frame.slots.some(({ personal }) => personal) ||
      !frame.atWork ||
      frame.attitude ||
      HUMAN_VERBS.has(after?.word ?? '')
      ? 'person'
      : 'project';
  }
  if (frame.atWork) return 'other';
  if (says(before, 'with met')) return 'person';
  return says(before, 'in near visited') ? 'location' : 'other';
}

/** The named people, places, organizations and projects in a claim, typed by the words around them. */
export function mentionsOf(frame: Frame): Mention[] {
  const { tokens } = frame;
  const isName = (token: Token): boolean =>
    is(token, 'NAME') && token.word !== OWNER && measuresOf([token]).length === 0;
  const mentions = new Map<string, Mention>();
  for (let start = until(tokens, isName); start < tokens.length; ) {
    let end = until(
      tokens,
      (token, index) =>
        !isName(token) &&
        !(
          says(token, 'of &') &&
          is(tokens[index + 1], 'NAME') &&
          NAME_ENDINGS.has(tokens[index - 1]?.word ?? '')
        ),
      start,
    );
    if (/^\d{1,3}$/.test(tokens[end]?.word ?? '') && !is(tokens[end + 1], 'NOUN')) end++;
    const name = tokens.slice(start, end);
    const text = render(name);
    const isAcronym = name.length === 1 && WORK.has(name[0]?.word ?? '');
    if (!isAcronym && text.length > 1 && text.length <= 80)
      mentions.set(text, {
        name: text,
        type: typeOf(frame, name, tokens[start - 1], tokens[end]),
        aliases: [],
      });
    start = until(tokens, isName, end);
  }
  return [...mentions.values()].slice(0, 32);
}
