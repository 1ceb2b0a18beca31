import { z } from 'zod';
import type { Role } from '../../memory/vocabulary.js';
import { columnsOf, roleNamed, strayTimeIn, timesOf } from './columns.js';
import { type Fields, fields, isObject, label, list, text } from './fields.js';

/** A message from any SDK or log, parsed into common fields. */
export interface ParsedMessage {
  /** Its original fields, with any wrapper removed. */
  record: Fields;
  /** Undefined if it states none, or one that is unknown. */
  role: Role | undefined;
  /** The role as the record spells it. */
  roleName: string | undefined;
  speaker: string | undefined;
  content: Content;
  /** Whether it has a content field, even an empty one. */
  hasContent: boolean;
  /** Whether it is a tool call, a tool's result or reasoning, which some APIs list among the messages. */
  isToolItem: boolean;
  /** The fields that may say when it was said, the likeliest first. */
  times: [field: string, value: unknown][];
  /** A field that looks like a time, but has no known meaning. */
  strayTime: string | undefined;
}

const TOOL_ITEM_TYPE =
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
export function readMessage(value: unknown): ParsedMessage {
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
  const isToolItem = roleName === undefined && TOOL_ITEM_TYPE.test(text(record.type) ?? '');
  const callsTools = list(record.tool_calls).length > 0 || isObject(record.function_call);
  if (callsTools || isToolItem)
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
    isToolItem,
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

/** Notices about what was left out of a message or guessed. They have no final full stop. */
export function remarksOn({ content, strayTime }: ParsedMessage, hostTextDropped = false): string[] {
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

export type Omission = 'tool traffic' | 'reasoning' | 'media' | 'written by the host';

/** A message's content, sorted by whose words each part holds. */
export interface Content {
  /** The speaker's own text, a part at a time. */
  spoken: string[];
  /** The text of documents that came with it. */
  attached: string[];
  omitted: Set<Omission>;
  /** Types of part that no SDK is known to have, and whose text was taken for the speaker's. */
  unknownTypes: Set<string>;
}

type Treatment = Omission | 'spoken' | 'attached' | 'structure';

/** SDKs often add types of part, but name them with the same few words. The first match applies. */
const TREATMENTS: [RegExp, Treatment][] = [
  [/^data-|^step-|^token_budget$|^cache_?point$/i, 'structure'],
  [/tool|function|^mcp_|_call$|_result$/i, 'tool traffic'],
  [/reason|think|thought/i, 'reasoning'],
  [/inject|system|compaction/i, 'written by the host'],
  [/document|file|attach|paste|source|citation|text-plain/i, 'attached'],
  [/^(?:(?:input_|output_)?text|refusal|)$|voice|audio|transcript/i, 'spoken'],
  [/image|video|sticker/i, 'media'],
];

/** Gemini's parts have no `type`, and are identified by their key. */
const TYPE_OF_KEY = {
  functionCall: 'function',
  functionResponse: 'function',
  thought: 'thought',
  inlineData: 'file',
  fileData: 'file',
};

/** Reads a string, a part, or a list of parts as any SDK holds them. */
export function readContent(value: unknown): Content {
  const content: Content = { spoken: [], attached: [], omitted: new Set(), unknownTypes: new Set() };
  const parts = (Array.isArray(value) ? value : [value]).filter(
    (part) => typeof part === 'string' || isObject(part),
  );
  const spoken: string[] = [];
  for (const part of parts) {
    const type = typeOf(fields(part));
    const treatment = TREATMENTS.find(([pattern]) => pattern.test(type))?.[1];
    const words = typeof part === 'string' ? part : wordsOf(part);
    if (treatment === 'structure') continue;
    if (treatment && treatment !== 'spoken' && treatment !== 'attached') content.omitted.add(treatment);
    else if (words === undefined) content.omitted.add('media');
    else if (treatment === 'attached') content.attached.push(words);
    else {
      spoken.push(words);
      if (!treatment) content.unknownTypes.add(type);
    }
  }
  // Rich text is a list of runs, one for each style. Join them without line breaks, which would split a sentence.
  const isRichText =
    content.unknownTypes.size > 0 &&
    (parts.some((part) => typeof part === 'string') || spoken.some((run) => /^ | $/.test(run)));
  content.spoken = (isRichText ? [spoken.join('')] : spoken).filter((part) => part.trim() !== '');
  return content;
}

function typeOf(part: Fields): string {
  return text(part.type)?.slice(0, 60) ?? Object.entries(TYPE_OF_KEY).find(([key]) => part[key])?.[1] ?? '';
}

function wordsOf(part: Fields): string | undefined {
  const source = fields(part.source);
  const blocks = list(source.content).flatMap((block) => text(fields(block).text) ?? []);
  return [
    part.text,
    // The Assistants API wraps text with its annotations.
    fields(part.text).value,
    part.refusal,
    part.transcript,
    source.type === 'text' ? source.data : source.content,
    blocks.length > 0 ? blocks.join('\n') : undefined,
  ].find((each) => typeof each === 'string');
}

/** An item as an SDK holds it: OpenAI's, Anthropic's, Gemini's, the AI SDK's or LangChain's. */
export type SdkMessage = object;

export const sdkMessageSchema = z
  .looseObject({})
  .refine((value) => isReadable(readMessage(value)), { abort: true, error: 'must have a role and content' })
  .describe('An OpenAI Responses item, or an AI SDK, Gemini or LangChain message, as it is.');

export function isReadable({ role, hasContent, isToolItem }: ParsedMessage): boolean {
  return isToolItem || (role !== undefined && hasContent);
}
