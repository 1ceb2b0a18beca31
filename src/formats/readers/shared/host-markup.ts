/**
 * Removes the elements whose opening tags match `opening`, a global pattern that captures the tag's name.
 * One that never closes is taken for a person mentioning the tag, unless the text begins with it.
 */
export function withoutElements(text: string, opening: RegExp): string {
  const unclosed = new Set<string>();
  let kept = '';
  let from = 0;
  for (const { index, 1: name = '' } of text.matchAll(opening)) {
    if (index < from || unclosed.has(name)) continue;
    const closer = `</${name}>`;
    const end = text.indexOf(closer, index);
    if (end === -1) {
      if (index === text.search(/\S/)) return '';
      unclosed.add(name);
    } else {
      kept += text.slice(from, index);
      from = end + closer.length;
    }
  }
  return kept + text.slice(from);
}
