/** A set of single words, written with spaces between them. */
export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** Phrases, written with commas between them. */
export function phrases(list: string): string[] {
  return list.split(',').flatMap((phrase) => phrase.trim().replace(/\s+/g, ' ') || []);
}

/** Maps every phrase of each group to the group's name. */
export function byPhrase<Name extends string>(groups: Record<Name, string>): ReadonlyMap<string, Name> {
  const entries = Object.entries(groups) as [Name, string][];
  return new Map(entries.flatMap(([name, list]) => phrases(list).map((phrase) => [phrase, name] as const)));
}

/** A set of phrases, written with commas between them. */
export function phraseSet(list: string): ReadonlySet<string> {
  return new Set(phrases(list));
}
