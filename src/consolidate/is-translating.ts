/** Names keep their spelling in English; other languages inflect, transliterate or capitalise them differently. */
export function isTranslating(language: string | undefined): boolean {
  return language !== undefined && !/^(?:en(?:-|$)|english)/i.test(language);
}
