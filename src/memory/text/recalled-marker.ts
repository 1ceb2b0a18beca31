const TAG = 'sediment-memory';
export const OPEN = `<${TAG}>`;
export const CLOSE = `</${TAG}>`;

/**
 * Matches anything that a model might read as the tag, even with spaces, invisible characters, attributes or no `>`.
 */
const ANY_TAG = new RegExp(String.raw`[<＜]([\s\p{Cf}/]*${TAG})(?:([^<>]{0,100})>)?`, 'giu');

/** What is left of a block whose end was cut off: its headings and list items. */
const BLOCK_LINES = /^(?:\r?\n(?:[-# ].*)?(?=\r?\n|$))*/;

/** Marks recalled text, so that it is never learned again when it comes back in a message. */
export function wrapRecalled(text: string): string {
  return `${OPEN}\n${disarmMarkers(text)}\n${CLOSE}`;
}

/** Keeps a marker inside recalled text from ending the block early. */
export function disarmMarkers(text: string): string {
  return text.replace(ANY_TAG, '‹$1$2›');
}

export function stripRecalled(text: string): string {
  const [before = '', ...blocks] = text.split(OPEN);
  const after = blocks.map((block) => {
    const end = block.indexOf(CLOSE);
    if (end >= 0) return block.slice(end + CLOSE.length);
    return /^\r?\n/.test(block) ? block.replace(BLOCK_LINES, '') : OPEN + block;
  });
  return before + after.join('');
}
