import { damage, type Item } from '../format.js';
import { label } from './fields.js';

/** An edge of another program's graph, as a sentence. */
export function relationEntry(edge: [unknown, unknown, unknown], where: string, conversation?: string): Item {
  const [from, relation, to] = edge.map(label);
  if (!from || !relation || !to) return damage(where, 'a relation needs a source, a type and a target');
  const words = relation.replace(/(\p{Ll})(\p{Lu})|_+/gu, '$1 $2').toLowerCase();
  return {
    type: 'entry',
    where,
    conversation,
    role: 'user',
    origin: 'import',
    text: `${from} ${words} ${to}`,
    memory: { kind: 'relation', entity: from, predicate: words.replace(/\s+/g, '_'), objectEntity: to },
  };
}
