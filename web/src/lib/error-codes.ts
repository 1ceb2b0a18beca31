import type { ErrorCode } from 'sediment-memory';

export function codeOf(error: unknown): ErrorCode | undefined {
  return Object(error).code;
}

export function isModelFailure(error: unknown): boolean {
  return /^(model|budget)_/.test(codeOf(error) ?? '');
}

/** For a call about a record that may rightly be missing. Any other failure is passed on. */
export async function unlessGone<Result>(call: Promise<Result>): Promise<Result | undefined> {
  try {
    return await call;
  } catch (error) {
    if (codeOf(error) !== 'not_found') throw error;
    return undefined;
  }
}
