import { singular } from './inflect.js';
import { is, says, type Token } from './token.js';
import { CATEGORIES } from './vocabulary/categories.js';

/** The well-known alternatives that the tokens name, each under its category: "pnpm" is a package manager. */
export function categorized(tokens: Token[]): { category: string; tokens: Token[] }[] {
  const found: { category: string; tokens: Token[] }[] = [];
  for (let index = 0; index < tokens.length; index++) {
    for (const length of [2, 1]) {
      const run = tokens.slice(index, index + length);
      const category = categoryOfRun(run, tokens[index - 1]);
      if (!category) continue;
      found.push({ category, tokens: run });
      index += run.length - 1;
      break;
    }
  }
  return found;
}

/** The category of the first well-known alternative among the tokens. */
export function categoryOf(tokens: Token[]): string | undefined {
  return categorized(tokens)[0]?.category;
}

export function namesAlternative(tokens: Token[]): boolean {
  return categoryOf(tokens) !== undefined;
}

function categoryOfRun(run: Token[], previous: Token | undefined): string | undefined {
  if (run.length === 1 && run[0]?.text === 'Go' && says(previous, 'in to uses use is'))
    return CATEGORIES.get('golang');
  const phrase = run.map(({ word }) => word.replaceAll('`', '')).join(' ');
  return CATEGORIES.get(phrase) ?? (is(run[0], 'VERB') ? CATEGORIES.get(singular(phrase)) : undefined);
}
