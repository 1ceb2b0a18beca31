import { type Mention, nameKey } from '../../memory/records/statement.js';
import { UNNAMED_USER } from '../../memory/vocabulary.js';
import { piecesOf } from '../../models/language/fit-text.js';
import type { OutputOf } from '../operations.js';
import { labelsOf } from './labels-of.js';
import type { PromptedOperation } from './prompter.js';

export const entities: PromptedOperation<'entities'> = async ({ text }, { prompter, signal }) => {
  const source = nameKey(text);
  const isNamed = (name: string): boolean => name !== '' && source.includes(nameKey(name));
  const found = new Map<string, Mention>();
  const relations = new Map<string, OutputOf<'entities'>['relations'][number]>();

  for (const piece of piecesOf(text, prompter.inputTokens)) {
    const reply = await prompter.ask('entities', { text: piece }, signal);
    for (const entity of reply.entities.filter(({ name }) => isNamed(name))) {
      found.set(nameKey(entity.name), { ...entity, aliases: labelsOf(entity.aliases.filter(isNamed)) });
    }
    for (const relation of reply.relations) {
      const { head, type, tail } = relation;
      if (!type || !isNamed(tail) || !(isNamed(head) || nameKey(head) === UNNAMED_USER)) continue;
      relations.set(nameKey(`${head} ${type} ${tail}`), relation);
    }
  }
  return { entities: [...found.values()], relations: [...relations.values()] };
};
