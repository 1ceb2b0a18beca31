import type { z } from 'zod';
import { SedimentError } from '../../memory/errors.js';
import { limits } from '../../memory/limits.js';
import type { Metadata, messageSchema } from '../../memory/records/episode.js';
import type { Said } from '../../memory/rules/align.js';
import { cleanMetadata, cleanText, hasPrivateSpan, type Removed } from '../../memory/text/clean-text.js';
import { formatInstant, parseInstant } from '../../memory/time.js';

export interface PreparedMessage extends Said {
  externalId: string | null;
  /** It had words before it was cleaned. */
  hadText: boolean;
  hadPrivateWords: boolean;
  at: string | null;
  metadata: Metadata;
}

/** Parts that hold what was said. Tool results and reasoning travel in the same arrays, and are not speech. */
const SPOKEN_PARTS = ['text', 'input_text', 'output_text'];

export function prepareMessages(
  messages: z.output<typeof messageSchema>[],
  defaults: { speaker?: string; metadata?: Metadata; removed?: Removed },
): PreparedMessage[] {
  const texts = messages.map(({ content }) => textOf(content));
  checkSizes(texts);
  return messages.map(({ id, role, name, at, metadata }, index) => {
    const said = at ? parseInstant(at) : undefined;
    return {
      externalId: id === undefined || id === null ? null : String(id),
      role,
      speaker: name ?? (role === 'user' ? defaults.speaker : undefined) ?? null,
      text: cleanText(texts[index] ?? '', defaults.removed),
      hadText: /\S/.test(texts[index] ?? ''),
      hadPrivateWords: hasPrivateSpan(texts[index] ?? ''),
      at: said ? formatInstant(said) : null,
      statedAt: said?.ms ?? null,
      metadata: cleanMetadata({ ...defaults.metadata, ...metadata }, defaults.removed),
    };
  });
}

function textOf(content: z.output<typeof messageSchema>['content']): string {
  if (typeof content === 'string') return content;
  return (content ?? [])
    .flatMap(({ type, text }) => (text && SPOKEN_PARTS.includes(type) ? text : []))
    .join('\n');
}

function checkSizes(texts: string[]): void {
  const tooLong = texts.findIndex(({ length }) => length > limits.message);
  if (tooLong >= 0) {
    throw new SedimentError(
      'limit_exceeded',
      `messages[${tooLong}].content: over ${limits.message} characters.`,
    );
  }
  if (texts.reduce((sum, { length }) => sum + length, 0) > limits.textPerAdd) {
    throw new SedimentError('limit_exceeded', `messages: over ${limits.textPerAdd} characters in one call.`);
  }
}
