/** Control characters, which terminals obey, and the marks that reorder text. */
const ACTIVE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Replaces the characters that could move a terminal's cursor, change its colour or title, or reverse text. */
export function inertText(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(ACTIVE, '\uFFFD');
}

/** JSON with the same characters escaped. `JSON.stringify` escapes only the ASCII control characters. */
export function inertJson(value: unknown, indent?: number): string {
  return JSON.stringify(value ?? null, null, indent).replace(
    ACTIVE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
