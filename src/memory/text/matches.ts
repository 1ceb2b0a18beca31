/**
 * The matches of a global pattern that can't match the empty string. `matchAll` copies its pattern, and after a few
 * garbage collections the copy is compiled afresh, which for a large pattern takes milliseconds.
 */
export function matchesOf(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}
