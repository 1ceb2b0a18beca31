import type { Statement } from '../records/statement.js';
import { contentStems } from '../text/locate-span.js';

/** Whether a reworded claim still has every word that tied the old one to another claim. */
export function staysOnTopic(before: string, after: string, other: string): boolean {
  const [kept, theirs] = [contentStems(after), contentStems(other)];
  return [...contentStems(before)].every((stem) => kept.has(stem) || !theirs.has(stem));
}

/** Whether new words differ from a statement in no more than its value, and so speak of the same attribute. */
export function changesOnlyValue({ claim, value = '' }: Statement, after: string): boolean {
  const [kept, ofValue] = [contentStems(after), contentStems(value)];
  return [...contentStems(claim)].every((stem) => kept.has(stem) || ofValue.has(stem));
}
