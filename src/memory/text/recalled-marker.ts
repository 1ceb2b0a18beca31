const TAG = 'sediment-memory';
const OPEN = `<${TAG}>`;
const CLOSE = `</${TAG}>`;
const ANY_TAG = new RegExp(`<(/?${TAG})>`, 'gi');

/** What is left of a block whose end was cut off: its headings and list items. */
const BLOCK_LINES = /^(?:\r?\n(?:[-# ].*)?(?=\r?\n|$))*/;

/** Marks recalled text, so that it is never learned again when it comes back in a message. */
export function wrapRecalled(text: string): string {
  return `${OPEN}\n${disarmMarkers(text)}\n${CLOSE}`;
}

/** Keeps a marker inside recalled text from ending the block early. */
export function disarmMarkers(text: string): string {
  return text.replace(ANY_TAG, '‹$1›');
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
