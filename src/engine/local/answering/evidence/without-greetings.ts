const ADDRESS = /(?:^|, |\b(?:hey|hi|hello|thanks|wow|yeah|yep|congrats),? )(\p{L}+)(?=[,.!?]| [-–])/giu;

/** Blanks each place where one of these people is only spoken to, which says nothing about them. Offsets are kept. */
export function withoutGreetings(text: string, people: string[]): string {
  const names = new Set(people.flatMap((person) => person.toLowerCase().split(' ')));
  return text.replace(ADDRESS, (address, name) =>
    names.has(name.toLowerCase()) ? ' '.repeat(address.length) : address,
  );
}
