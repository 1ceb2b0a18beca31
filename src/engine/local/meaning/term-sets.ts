export function within(some: readonly string[], all: readonly string[]): boolean {
  return some.every((term) => all.includes(term));
}

export function same(a: readonly string[], b: readonly string[]): boolean {
  return within(a, b) && within(b, a);
}

/** One says all that the other does. */
export function nested(a: readonly string[], b: readonly string[]): boolean {
  return within(a, b) || within(b, a);
}

export function without(terms: readonly string[], removed: readonly string[]): string[] {
  return terms.filter((term) => !removed.includes(term));
}

export function inCommon(a: readonly string[], b: readonly string[]): string[] {
  return a.filter((term) => b.includes(term));
}
