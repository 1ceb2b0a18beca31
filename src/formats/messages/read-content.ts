import { type Fields, fields, isObject, list, text } from '../readers/shared/fields.js';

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

/** SDKs coin new types all the time, but name them from the same few words. The first match decides. */
const TREATMENTS: [RegExp, Treatment][] = [
  [/^data-|^step-|^token_budget$|^cache_?point$/i, 'structure'],
  [/tool|function|^mcp_|_call$|_result$/i, 'tool traffic'],
  [/reason|think|thought/i, 'reasoning'],
  [/inject|system|compaction/i, 'written by the host'],
  [/document|file|attach|paste|source|citation|text-plain/i, 'attached'],
  [/^(?:(?:input_|output_)?text|refusal|)$|voice|audio|transcript/i, 'spoken'],
  [/image|video|sticker/i, 'media'],
];

/** Gemini's parts have no type, and are told by their one key. */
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
  // Rich text is a list of runs, with a type for each style. A line break around "not" would reverse the sentence.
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
