import type { Metadata } from '../records/episode.js';
import { runSteps, type Steps } from '../steps.js';
import { stripRecalled } from './recalled-marker.js';
import { isSecretField, REDACTED, redactSecrets } from './secrets.js';

/** Counts of what cleaning took out. */
export interface Removed {
  secrets: number;
  privateSpans: number;
  /** Texts that lost all that followed a `<private>` tag or a private key's header, because it was never closed. */
  unclosed: number;
}

/** A code span is matched whole, so that the tags in it are not. */
const TAG_OR_CODE = /<\/?private>|(?<![`\w])(`{1,2})(?!\s)[^`\n]+(?<!\s)\1(?![`\w])/gi;

/** Text that both databases can store. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\uFFFD');
}

export function nothingRemoved(): Removed {
  return { secrets: 0, privateSpans: 0, unclosed: 0 };
}

/** Notices that say how much was removed, without quoting any of it. */
export function removalNotices({ secrets, privateSpans }: Removed): string[] {
  const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
  return [
    secrets > 0 && `Replaced ${counted(secrets, 'likely secret')} with ${REDACTED}.`,
    privateSpans > 0 && `Removed ${counted(privateSpans, '<private> span')}.`,
  ].filter((notice) => notice !== false);
}

/**
 * The one entry point for users' text: nothing that this removes reaches a disk, a log or a model.
 * What it removes is added to `removed`.
 */
export function cleanText(text: string, removed: Removed = nothingRemoved()): string {
  return runSteps(cleaningSteps(text, removed));
}

/** `cleanText`, for a text that may be long. */
export function* cleaningSteps(text: string, removed: Removed = nothingRemoved()): Steps<string> {
  const redaction = yield* redactSecrets(stripPrivate(stripRecalled(storable(text)), removed));
  removed.secrets += redaction.secrets;
  removed.unclosed += Number(redaction.unclosed);
  return redaction.text.trim();
}

/** Cleans each value as text, and redacts one whose key names a credential. */
export function cleanMetadata(metadata: Metadata, removed: Removed = nothingRemoved()): Metadata {
  const clean = (key: string, value: Metadata[string]): Metadata[string] => {
    if (isSecretField(key, String(value))) {
      removed.secrets += 1;
      return REDACTED;
    }
    if (typeof value !== 'string') return value;
    // Filters match by equality, so a value that loses nothing keeps its spaces too.
    const cleaned = cleanText(value, removed);
    return cleaned === value.trim() ? value : cleaned;
  };
  return Object.fromEntries(Object.entries(metadata).map(([key, value]) => [key, clean(key, value)]));
}

export function hasPrivateSpan(text: string): boolean {
  return !privateTags(text).next().done;
}

/** Spans may nest, and one that is never closed runs to the end. */
function stripPrivate(text: string, removed: Removed): string {
  let depth = 0;
  let kept = '';
  let from = 0;
  for (const { closes, start, end } of privateTags(text)) {
    if (depth === 0) kept += text.slice(from, start);
    if (depth === 1 && closes) removed.privateSpans += 1;
    depth = Math.max(0, depth + (closes ? -1 : 1));
    from = end;
  }
  if (depth === 0) return kept + text.slice(from);
  removed.unclosed += 1;
  return kept;
}

/** Finds the `<private>` tags. One in a code span is ignored, unless the span has a pair of them with words between. */
function* privateTags(text: string): Generator<{ closes: boolean; start: number; end: number }> {
  if (!/private>/i.test(text)) return;
  for (const { 0: found, 1: isCode, index } of text.matchAll(TAG_OR_CODE)) {
    if (isCode && !hidesWords(found.toLowerCase())) continue;
    for (const { 0: tag, 1: slash, index: offset } of found.matchAll(/<(\/?)private>/gi))
      yield { closes: slash === '/', start: index + offset, end: index + offset + tag.length };
  }
}

function hidesWords(code: string): boolean {
  const [opening, closing] = [code.indexOf('<private>'), code.lastIndexOf('</private>')];
  return (
    opening >= 0 &&
    closing > opening &&
    /[\p{L}\p{N}]/u.test(code.slice(opening + '<private>'.length, closing))
  );
}
