import { damage, type Entry, type Format, type Item, skip } from './format.js';
import { type Column, findColumns, joinTime, roleNamed, whoSpeaks } from './shared/columns.js';
import { eachRecord } from './shared/each-record.js';
import {
  type Fields,
  fields,
  hasToolPart,
  joined,
  label,
  scalars,
  text,
  textParts,
  time,
} from './shared/fields.js';

const LISTS = [
  'messages',
  'conversations',
  'conversation',
  'chat',
  'history',
  'input',
  'contents',
  'data',
  'items',
];
const NOT_MESSAGES = /^(?:reasoning|item_reference|\w+_call(?:_output)?)$/;

type Place = Pick<Entry, 'where' | 'thread' | 'conversation' | 'metadata' | 'at'>;

/** Arrays of messages as the OpenAI, Anthropic and Vercel SDKs hold them, bare or inside an object. */
export const messages: Format = {
  name: 'messages',
  description: 'a list of messages',
  matchesRecord: function holdsMessage(value: unknown): boolean {
    return listIn(value)?.some(holdsMessage) ?? isMessage(fields(value));
  },
  read(file) {
    let threads = 0;
    function* readValue(value: unknown, place: Place): Generator<Item> {
      const inner = listIn(value);
      if (!inner) return yield readMessage(fields(value), place);
      const wrapper = fields(value);
      const { conversation, id, at } = partsOf(wrapper);
      const shared = {
        thread: ++threads,
        // A wrapper's plain `id` is often a row number, which another file would use again.
        conversation: label(conversation) ?? text(id)?.match(/^.*\D.*$/)?.[0] ?? place.conversation,
        metadata: {
          ...place.metadata,
          ...scalars({ title: text(wrapper.title) }),
          ...scalars(wrapper.metadata),
        },
        at: time(at) ?? place.at,
      };
      const system = joined(textParts(wrapper.system));
      if (system !== '') yield { type: 'entry', where: place.where, ...shared, role: 'system', text: system };
      for (const [index, each] of inner.entries()) {
        yield* readValue(each, { ...shared, where: `${place.where}, item ${index + 1}` });
      }
    }
    return eachRecord(file, (value, where) => readValue(value, { where, thread: 0 }));
  },
};

function listIn(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  const record = fields(value);
  return 'role' in record ? undefined : (LISTS.map((key) => record[key]).find(Array.isArray) as unknown[]);
}

function partsOf(record: Fields): Partial<Record<Column, unknown>> {
  const entries = Object.entries(record).filter(([, value]) => value !== null && value !== '');
  const columns = Object.entries(findColumns(entries.map(([key]) => key)));
  const parts = Object.fromEntries(columns.map(([column, index]) => [column, entries[index]?.[1]]));
  // LangChain calls the role `type`. ShareGPT has `from` and `value`, which beside a `name` would be a setting.
  return { role: roleNamed(text(record.type)), text: 'from' in record ? record.value : undefined, ...parts };
}

function isMessage(record: Fields): boolean {
  const { role, speaker, text: content } = partsOf(record);
  if (roleNamed(text(role))) return findColumns(Object.keys(record)).text !== undefined;
  return label(speaker) !== undefined && textParts(content).length > 0;
}

function readMessage(record: Fields, place: Place): Item {
  if (NOT_MESSAGES.test(text(record.type) ?? '')) return skip('tool traffic');
  const parts = partsOf(record);
  const [roleName, speaker] = [label(parts.role), label(parts.speaker) ?? label(fields(parts.speaker).name)];
  const role = roleNamed(roleName) ?? roleNamed(text(fields(parts.speaker).role));
  if (roleName === 'data') return skip('not dialogue');
  if (roleName !== undefined && !role) return damage(place.where, 'its role is not a known one');
  if (!role && speaker === undefined) return damage(place.where, 'it has neither a role nor a speaker');

  const words = joined(textParts(typeof parts.text === 'number' ? String(parts.text) : parts.text));
  if (words === '') return skip(hasToolPart(parts.text) || record.tool_calls ? 'tool traffic' : 'no text');
  return {
    type: 'entry',
    ...place,
    ...whoSpeaks(role, speaker),
    conversation: label(parts.conversation) ?? place.conversation,
    id: label(parts.id),
    text: words,
    at: joinTime(time(parts.at), time(parts.clock)) ?? time(fields(record.metadata).createdAt) ?? place.at,
    metadata: { ...place.metadata, ...scalars(record.metadata) },
  };
}
