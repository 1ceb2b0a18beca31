import { cleanText, nothingRemoved, removalNotices } from '../../../memory/text/clean-text.js';
import { UNCLOSED_SPAN } from '../../messages/read-message.js';
import { type Item, skip, warning } from '../format.js';
import { eachBlock } from './markdown-blocks.js';

/** A line that cleaning changed is sought in vain. After this many passes over a note, lines stay where they fall. */
const SEARCH_PASSES = 20;

/**
 * Markdown's lines, each in its place, but empty where they are code, a comment, or text that is never stored.
 * `remarks` say what was left out.
 */
export function proseOf(lines: string[]): { prose: string[]; remarks: Item[] } {
  const prose = lines.map((line) => line.trimEnd());
  let omitted = 0;
  eachBlock(lines, { html: true }, ({ type, start, end, content }) => {
    if (type !== 'fence' && !(type === 'html_block' && content.trimStart().startsWith('<!--'))) return;
    const closer = type === 'fence' ? -1 : content.indexOf('-->');
    prose.fill('', start, end);
    if (closer !== -1) prose[end - 1] = content.slice(closer + '-->'.length).trim();
    omitted += 1;
  });

  const { kept, remarks } = cleanWhole(prose);
  return { prose: inPlace(kept, prose), remarks: [skip('code or comment', omitted), ...remarks] };
}

/** A private span may cover several sections, so a text is cleaned whole, before it is split. */
export function cleanWhole(lines: string[]): { kept: string[]; remarks: Item[] } {
  const removed = nothingRemoved();
  // The full stop keeps the opening blank lines from being trimmed.
  const kept = cleanText(`.\n${lines.join('\n')}`, removed)
    .split('\n')
    .slice(1);
  const notices = [...removalNotices(removed), ...(removed.unclosed > 0 ? [`${UNCLOSED_SPAN}.`] : [])];
  return { kept, remarks: notices.map((notice) => warning(notice)) };
}

/** Puts the lines that cleaning kept back where they stood, so that line numbers hold. */
function inPlace(kept: string[], lines: string[]): string[] {
  const placed: string[] = [];
  // How many lines cleaning took. No line has moved further than this, which bounds the search for it.
  let slack = lines.length - kept.length;
  let searched = 0;
  for (const line of kept) {
    const reach = line === '' || searched > SEARCH_PASSES * lines.length ? 0 : Math.max(0, slack);
    let moved = 0;
    while (moved <= reach && lines[placed.length + moved] !== line) moved += 1;
    searched += moved;
    if (moved <= reach) for (slack -= moved; moved > 0; moved -= 1) placed.push('');
    placed.push(line);
  }
  return placed;
}
