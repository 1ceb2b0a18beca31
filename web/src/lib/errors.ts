import type { ErrorCode } from 'sediment-memory';

export const CONFLICT = 'It was changed by someone else meanwhile. Look at it again first.';

/** Replacements for messages that the library writes for programs, with ids and method names in them. */
const BY_CODE: Partial<Record<ErrorCode, string>> = {
  change_conflict: CONFLICT,
  candidate_resolved: 'Someone else has decided it already.',
  candidate_decision_conflict: 'Someone else has decided it already.',
  not_found: 'It is not here. It may have been erased, or belong to another subject.',
  aborted: 'It was stopped.',
  internal: 'The server failed. Whoever runs it can find the cause in its log.',
};

/** The label of the form field for each command-line flag that an import error may suggest. */
export const IMPORT_FIELDS = {
  me: 'Which participant is you',
  'date-order': '03/04 means',
  encoding: 'Character encoding',
};

/** Readable names for the arguments that validation errors mention. */
const FIELD_NAMES: Record<string, string> = { to: 'scope', into: 'name', id: 'address', asOf: 'date' };

const RECORDS: Record<string, string> = { m: 'memory', e: 'message', n: 'name' };
const RECORD_ID = /(?:\b(?:memory|episode|candidate) )?"?\b([a-z]{1,3})_[\da-z]{16}\b"?/gi;
const FIELD_PATH = /(?<=^|; )(?:[\w[\]]+\.)*([a-z]\w*)[\d[\]]*: (must |is |has )?/g;
const FIELD_DETAILS = / \([a-z_][\w.[\]]*: .*?\)(?=\.|$)/g;
const FLAG = /(?<![\w-])--([a-z][a-z-]+)/;

/** An error's message, reworded for a user of the page. */
export function describeError(error: unknown): string {
  const code = codeOf(error);
  const { message } = error as Error;
  const namesFields = code === 'invalid_input' || code === 'limit_exceeded';
  return (code && BY_CODE[code]) ?? forDisplay(namesFields ? withoutPaths(message) : message);
}

/** Removes ids and field paths from a library message, and replaces or drops advice about command-line flags. */
export function forDisplay(text: string): string {
  return withoutIds(text)
    .replace(FIELD_DETAILS, '')
    .split(/(?<=\.) (?=\p{Lu})/u)
    .flatMap((sentence) => {
      const [, flag] = FLAG.exec(sentence) ?? [];
      if (flag === undefined) return sentence;
      const field = IMPORT_FIELDS[flag as keyof typeof IMPORT_FIELDS];
      return field ? `The option “${field}” settles that.` : [];
    })
    .join(' ');
}

export function withoutIds(text: string): string {
  return text.replace(
    RECORD_ID,
    (_, prefix: string, place: number) =>
      `${/(^|\. )$/.test(text.slice(0, place)) ? 'A' : 'a'} ${RECORDS[prefix] ?? 'change'}`,
  );
}

function withoutPaths(message: string): string {
  const worded = message.replace(FIELD_PATH, (_, field: string, verb?: string) => {
    const name = FIELD_NAMES[field] ?? field.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    return verb ? `the ${name} ${verb}` : `the ${name} can't be used. `;
  });
  return worded
    .replace(/(?<=^|be used\. )./g, (first) => first.toUpperCase())
    .replace(/[^.]$/, (last) => `${last}.`);
}

export function codeOf(error: unknown): ErrorCode | undefined {
  return Object(error).code;
}

export function isModelFailure(error: unknown): boolean {
  return /^(model|budget)_/.test(codeOf(error) ?? '');
}

/** Resolves to undefined if the record is not found. Any other failure is rethrown. */
export async function unlessNotFound<Result>(call: Promise<Result>): Promise<Result | undefined> {
  try {
    return await call;
  } catch (error) {
    if (codeOf(error) !== 'not_found') throw error;
    return undefined;
  }
}
