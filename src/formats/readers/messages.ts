import { authorshipOf } from '../messages/authorship.js';
import { columnsOf, findColumns, joinTime, roleAndName } from '../messages/columns.js';
import { fields, joined, label, scalars, text, time } from '../messages/fields.js';
import { readContent, readMessage, remarksOn } from '../messages/read-message.js';
import {
  damage,
  eachRecord,
  entriesOf,
  type Format,
  type ImportEntry,
  type ImportItem,
  skip,
  warning,
} from './format.js';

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

type Inherited = Pick<ImportEntry, 'where' | 'thread' | 'conversation' | 'metadata' | 'at'>;

/** Arrays of messages as the SDKs hold them, bare or inside an object. */
export const messages: Format = {
  name: 'messages',
  description: 'a list of messages',
  matchesRecord: function holdsMessage(value: unknown): boolean {
    return listIn(value)?.some(holdsMessage) ?? isMessage(value);
  },
  read(file) {
    let threads = 0;
    function* readValue(value: unknown, inherited: Inherited): Generator<ImportItem> {
      const inner = listIn(value);
      if (!inner) return yield* readItem(value, inherited);
      const wrapper = fields(value);
      const { conversation, id, at } = columnsOf(wrapper);
      const shared = {
        thread: ++threads,
        // A wrapper's plain `id` is often a row number, which another file would use again.
        conversation: label(conversation) ?? text(id)?.match(/^.*\D.*$/)?.[0] ?? inherited.conversation,
        metadata: {
          ...inherited.metadata,
          ...scalars({ title: text(wrapper.title) }),
          ...scalars(wrapper.metadata),
        },
        at: time(at) ?? inherited.at,
      };
      const system = joined(readContent(wrapper.system).spoken);
      if (system !== '')
        yield { type: 'entry', where: inherited.where, ...shared, role: 'system', text: system };
      for (const [index, each] of inner.entries()) {
        yield* readValue(each, { ...shared, where: `${inherited.where}, item ${index + 1}` });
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

function isMessage(value: unknown): boolean {
  const { record, role, speaker, content } = readMessage(value);
  if (role && findColumns(Object.keys(record)).text !== undefined) return true;
  return speaker !== undefined && content.spoken.length > 0;
}

function* readItem(value: unknown, inherited: Inherited): Generator<ImportItem> {
  const reading = readMessage(value);
  const { record, role, roleName, speaker, content, times } = reading;
  if (reading.isToolItem) return yield skip('tool traffic');
  if (roleName === 'data') return yield skip('not dialogue');
  if (roleName !== undefined && !role) return yield damage(inherited.where, 'its role is not a known one');
  if (!role && speaker === undefined)
    return yield damage(inherited.where, 'it has neither a role nor a speaker');

  const columns = columnsOf(record);
  const message = {
    ...inherited,
    ...roleAndName(role, speaker),
    conversation: label(columns.conversation) ?? inherited.conversation,
    id: label(columns.id),
    at: joinTime(time(columns.at), time(columns.clock)) ?? time(times[0]?.[1]) ?? inherited.at,
    editedAt: time(columns.edited),
    metadata: { ...inherited.metadata, ...scalars(record.metadata) },
  };
  const ifEmpty = content.omitted.has('tool traffic') ? 'tool traffic' : 'no text';
  const items = entriesOf(message, authorshipOf(message.role, content), ifEmpty);
  yield* items;
  if (items[0]?.type !== 'entry') return;
  if (!role && message.name !== undefined)
    yield warning('Some messages have a speaker and no role. Each such speaker was taken for a person.');
  for (const remark of remarksOn(reading)) yield warning(`${remark}.`);
  if (message.at === undefined && times[0])
    yield warning(`The field "${times[0][0].slice(0, 40)}" holds no time, so its messages are undated.`);
}
