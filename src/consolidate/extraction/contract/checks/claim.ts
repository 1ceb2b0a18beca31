import { UNNAMED_USER } from '../../../../memory/vocabulary.js';
import { unescapeXml } from '../../../../models/language/escape-text.js';
import { names } from './wording.js';

const SENTENCE_END = /[.!。]["”']?$/;

/**
 * A reply's content as a claim that stands alone. We ask for a sentence, but the format also allows a bare
 * value, such as "Seattle" under `lives_in`.
 */
export function claimOf(
  fact: { content: string; value?: string },
  { entity, predicate, objectEntity }: { entity?: string; predicate?: string; objectEntity?: string },
): { claim: string; value?: string } {
  const content = unescapeXml(fact.content);
  const value = fact.value && unescapeXml(fact.value);
  if (!entity || !predicate || isSentenceAbout(content, entity, predicate)) return { claim: content, value };

  const subject = entity === UNNAMED_USER ? 'The user' : entity;
  const words = predicate.replaceAll('_', ' ');
  const bare = content.replace(/\.$/, '');
  let claim = `${subject}'s ${words}: ${bare}.`;
  if (objectEntity) claim = `${subject} ${words} ${objectEntity}: ${bare}.`;
  else if (/^[a-z]*[^su_](?:s|ed)(?:_|$)/.test(predicate)) claim = `${subject} ${words} ${bare}.`;
  else if (/_(?:to|in|at|of|on|with|from)$/.test(predicate)) claim = `${subject} is ${words} ${bare}.`;
  return { claim, value: value ?? bare };
}

function isSentenceAbout(content: string, entity: string, predicate: string): boolean {
  const isLong = content.split(/\s+/).length > 2;
  if (names(content, entity)) return isLong || SENTENCE_END.test(content) || names(content, predicate);
  // A sentence may call its subject otherwise, as a translation does, but "I" would lose its owner.
  return (
    (isLong || content.endsWith('。')) &&
    SENTENCE_END.test(content) &&
    !/^(?:I|My|He|She|They)\b/.test(content)
  );
}
