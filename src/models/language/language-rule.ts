import { oneLine } from './escape-text.js';

const KEEP_LITERALS = 'Leave names, identifiers, paths, commands and quotations exactly as they are.';

/** The sentence of a prompt that says which language to write memories in. */
export function languageRule(language: string | undefined): string {
  if (language === undefined) return `Write in the language of the source text. ${KEEP_LITERALS}`;
  return `Write in this language: ${JSON.stringify(oneLine(language))}. If that names no language, write in English. ${KEEP_LITERALS}`;
}
