import type { Role } from '../../memory/vocabulary.js';
import { columnsOf, roleNamed, strayTimeIn, timesOf } from '../readers/shared/columns.js';
import { type Fields, fields, isObject, label, list, text } from '../readers/shared/fields.js';
import { type Content, readContent } from './read-content.js';

/** One message of any SDK or log, as far as its record tells. */
export interface MessageReading {
  /** Its fields, out of any envelope. */
  record: Fields;
  /** Undefined if it states none, or one that is unknown. */
  role: Role | undefined;
  /** The role as the record spells it. */
  roleName: string | undefined;
  speaker: string | undefined;
  content: Content;
  /** Whether it has a field for content at all, be it empty. */
  hasContent: boolean;
  /** A tool call, a result or reasoning that stands in the list like a message. */
  isMachinery: boolean;
  /** The fields that may say when it was said, the likeliest first. */
  times: [field: string, value: unknown][];
  /** A field that looks like a time, but has no known meaning. */
  strayTime: string | undefined;
}

const MACHINERY =
  /^(?:reasoning|item_reference|compaction|remove|mcp_\w+|\w+_(?:call|call_output|call_result|search_output))$/;
const LANGCHAIN_CLASS = /^(\w+?)Message(?:Chunk)?$/;

/** Flags with which logs tell a model's turn from a person's, and the value that means the model. */
const MODEL_FLAGS = {
  isCreatedByUser: false,
  isUser: false,
  is_user: false,
  isBot: true,
  is_bot: true,
  bot: true,
};

/** Reads OpenAI chat messages and Responses items, Anthropic, Gemini, AI SDK and LangChain messages, and logs' rows. */
export function readMessage(value: unknown): MessageReading {
  const record = unwrap(fields(value));
  const columns = columnsOf(record);
  const author = fields(columns.speaker);
  const roleName = label(columns.role) ?? label(author.role);
  const body =
    columns.text ??
    ('from' in record ? record.value : undefined) ??
    record.refusal ??
    fields(record.audio).transcript;
  const content = readContent(typeof body === 'number' ? String(body) : body);
  const isMachinery = roleName === undefined && MACHINERY.test(text(record.type) ?? '');
  const callsTools = list(record.tool_calls).length > 0 || isObject(record.function_call);
  if (callsTools || isMachinery)
    content.omitted.add(record.type === 'reasoning' ? 'reasoning' : 'tool traffic');

  const times = [...timesOf(record), ...timesOf({ createdAt: fields(record.metadata).createdAt })];
  return {
    record,
    role:
      roleName === undefined
        ? (roleNamed(text(record.type)) ?? flaggedRole({ ...record, ...author }))
        : roleNamed(roleName),
    roleName,
    speaker: label(columns.speaker) ?? label(author.name) ?? label(author.username),
    content,
    hasContent: (body !== undefined && body !== null) || callsTools || record.content !== undefined,
    isMachinery,
    times,
    strayTime: times.length > 0 ? undefined : strayTimeIn(Object.entries(record)),
  };
}

/** LangChain has three forms: an instance, its constructor's arguments, and a type beside the data. */
function unwrap(record: Fields): Fields {
  const getType = record.getType ?? record._getType;
  if (typeof getType === 'function') return { ...record, type: getType.call(record) };
  if (record.lc !== undefined && isObject(record.kwargs)) {
    const type = LANGCHAIN_CLASS.exec(text(list(record.id).at(-1)) ?? '')?.[1];
    return { ...record.kwargs, type: type?.toLowerCase() };
  }
  const isStored =
    typeof record.type === 'string' && 'content' in fields(record.data) && !('content' in record);
  if (!isStored) return record;
  const { data, ...envelope } = record;
  return { ...envelope, ...fields(data), type: record.type };
}

function flaggedRole(record: Fields): Role | undefined {
  const flag = Object.entries(MODEL_FLAGS).find(([key]) => typeof record[key] === 'boolean');
  return flag && (record[flag[0]] === flag[1] ? 'assistant' : 'user');
}

export const UNCLOSED_SPAN =
  'A <private> tag or a private key opens and never closes, so the text after it was left out';

const OMITTED = {
  'tool traffic': 'Tool calls and their results were left out',
  reasoning: 'Reasoning was left out',
  media: 'Images, audio and files without text were left out',
  'written by the host': 'Text that a host inserted was left out',
};

/** What whoever gave the message should know about how it was read. Each is the start of a sentence. */
export function remarksOn({ content, strayTime }: MessageReading, hostTextDropped = false): string[] {
  const omitted = new Set(content.omitted);
  if (hostTextDropped) omitted.add('written by the host');
  return [
    ...[...omitted].map((omission) => OMITTED[omission]),
    ...[...content.unknownTypes].map(
      (type) => `Parts of the unknown type ${JSON.stringify(type)} were read as the speaker's text`,
    ),
    ...(strayTime
      ? [`The field ${JSON.stringify(strayTime.slice(0, 40))} was not taken for the time. Name it "at"`]
      : []),
  ];
}
