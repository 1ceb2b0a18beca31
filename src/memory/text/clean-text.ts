import { stripRecalled } from './recalled-marker.js';
import { redactSecrets } from './secrets.js';

/** Text that both databases can store. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\uFFFD');
}

/** The one entry point for users' text: nothing that this removes reaches a disk, a log or a model. */
export function cleanText(text: string): string {
  return redactSecrets(stripPrivate(stripRecalled(storable(text)))).trim();
}

/** Spans may nest, and one that is never closed runs to the end. */
function stripPrivate(text: string): string {
  let depth = 0;
  let kept = '';
  for (const piece of text.split(/(<\/?private>)/i)) {
    const tag = piece.length <= '</private>'.length ? piece.toLowerCase() : '';
    if (tag === '<private>') depth += 1;
    else if (tag === '</private>') depth = Math.max(0, depth - 1);
    else if (depth === 0) kept += piece;
  }
  return kept;
}
