/** A model that loops would give hundreds. */
const MOST_LABELS = 16;

/** A model's tags or aliases, without blanks and repeats. */
export function labelsOf(given: string[]): string[] {
  return [...new Set(given)].filter(Boolean).slice(0, MOST_LABELS);
}
