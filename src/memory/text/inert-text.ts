/** Control characters, which terminals obey, and the marks that reorder text. */
const ACTIVE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Users' text, unable to move a cursor, recolour or retitle a terminal, or reverse what follows it. */
export function inertText(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(ACTIVE, '\uFFFD');
}

/** JSON that is as safe to print, and parses to the same value. `JSON.stringify` escapes only the ASCII controls. */
export function inertJson(value: unknown, indent?: number): string {
  return JSON.stringify(value ?? null, null, indent).replace(
    ACTIVE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
