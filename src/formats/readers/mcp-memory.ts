import type { EntityType } from '../../memory/vocabulary.js';
import { type Fields, fields, label, list, scalars, text, time } from '../messages/fields.js';
import { damage, eachRecord, type Format, type ImportItem, relationEntry } from './format.js';

const CONVERSATION = 'mcp-memory';

const ENTITY_TYPES: [RegExp, EntityType][] = [
  [/^(?:person|people|user|human)$/i, 'person'],
  [/^(?:organi[sz]ation|company|team)$/i, 'organization'],
  [/^(?:location|place|city|country)$/i, 'location'],
  [/^(?:project|repository)$/i, 'project'],
];

/** The knowledge graph of the reference MCP memory server: its file, or the answer of its `read_graph`. */
export const mcpMemory: Format = {
  name: 'mcp-memory',
  description: "an MCP memory server's file",
  matchesRecord: (value) => nodesIn(value).some((node) => 'observations' in node || 'relationType' in node),
  read: (file) =>
    eachRecord(file, function* (value, where) {
      for (const node of nodesIn(value)) {
        if (node.type !== 'relation' && !('relationType' in node)) yield* readEntity(node, where);
        else yield relationEntry([node.from, node.relationType, node.to], where, CONVERSATION);
      }
    }),
};

function nodesIn(value: unknown): Fields[] {
  const { entities, relations } = fields(value);
  return (Array.isArray(entities) ? [...entities, ...list(relations)] : [value]).map(fields);
}

function* readEntity(node: Fields, where: string): Generator<ImportItem> {
  const [name, kind] = [label(node.name), label(node.entityType)];
  if (name === undefined) return yield damage(where, 'it is neither a named entity nor a relation');
  const type = ENTITY_TYPES.find(([pattern]) => pattern.test(kind ?? ''))?.[1] ?? 'other';
  const observations = list(node.observations).flatMap(
    (each) => label(each) ?? text(fields(each).content) ?? [],
  );
  for (const observation of observations.length > 0 ? observations : [kind ?? 'entity']) {
    yield {
      type: 'entry',
      where,
      conversation: CONVERSATION,
      role: 'user',
      origin: 'import',
      text: `${name}: ${observation}`,
      at: time(node.createdAt),
      metadata: scalars({ entity: name, entityType: kind }),
      memory: { kind: 'fact', entity: name, mentions: [{ name, type }] },
    };
  }
}
