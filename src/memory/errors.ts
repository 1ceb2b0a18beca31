export const errorCodes = [
  'invalid_input',
  'limit_exceeded',
  'unknown_format',
  'not_found',
  'invalid_evidence',
  'untrusted_source',
  'needs_review',
  'change_conflict',
  'candidate_decision_conflict',
  'candidate_resolved',
  'invalid_state_transition',
  'stale_cursor',
  'job_conflict',
  'result_rejected',
  'lease_lost',
  'model_unavailable',
  'model_denied',
  'model_output',
  'model_truncated',
  'budget_exceeded',
  'storage_unavailable',
  'storage_busy',
  'storage_full',
  'schema_too_new',
  'unauthorized',
  'forbidden',
  'rate_limited',
  'unavailable',
  'aborted',
  'internal',
] as const;

export type ErrorCode = (typeof errorCodes)[number];

/** The one error that Sediment throws. Programs switch on `code`; `message` is for people. */
export class SedimentError extends Error {
  override readonly name = 'SedimentError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is SedimentError {
  return error instanceof SedimentError && codes.includes(error.code);
}

/** Whether the error is a model's failure, as opposed to a fault of the store or the request. */
export function isModelFailure(error: unknown): error is SedimentError {
  return hasCode(
    error,
    'model_unavailable',
    'model_denied',
    'model_output',
    'model_truncated',
    'budget_exceeded',
  );
}

/** An error's code. Anything but a `SedimentError` is `internal`. */
export function codeOf(error: unknown): ErrorCode {
  return error instanceof SedimentError ? error.code : 'internal';
}

/** Converts any error. `explain` converts those that it recognises, such as a database's, and the rest are `internal`. */
export function toSedimentError(
  cause: unknown,
  explain?: (error: unknown) => SedimentError | undefined,
): SedimentError {
  if (cause instanceof SedimentError) return cause;
  return explain?.(cause) ?? new SedimentError('internal', messageOf(cause), { cause });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new SedimentError('aborted', 'Cancelled.', { cause: signal.reason });
}
