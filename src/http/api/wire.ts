import { z } from 'zod';
import { type ErrorCode, errorCodes } from '../../memory/errors.js';
import type { Progress } from '../../memory/reports/progress.js';

/** A long call that accepts this type gets lines of progress, and then its result or error as the last line. */
export const LINES_TYPE = 'application/x-ndjson';

/** Holds an export's report as JSON, since the body is the file. */
export const REPORT_HEADER = 'Sediment-Report';

/** Says whether the proxy told the model anything: `recalled`, `empty` or `failed`. */
export const MEMORY_HEADER = 'Sediment-Memory';

export const failureSchema = z.object({
  error: z.object({ code: z.enum(errorCodes), message: z.string() }),
});
export type Failure = z.infer<typeof failureSchema>;

export type Line = { progress: Progress } | { result: unknown } | Failure;

export const STATUS_OF_ERROR: Record<ErrorCode, number> = {
  invalid_input: 400,
  unauthorized: 401,
  forbidden: 403,
  untrusted_source: 403,
  not_found: 404,
  needs_review: 409,
  change_conflict: 409,
  candidate_decision_conflict: 409,
  candidate_resolved: 409,
  invalid_state_transition: 409,
  stale_cursor: 409,
  job_conflict: 409,
  result_rejected: 409,
  lease_lost: 409,
  limit_exceeded: 413,
  unknown_format: 415,
  invalid_evidence: 422,
  rate_limited: 429,
  budget_exceeded: 429,
  internal: 500,
  schema_too_new: 500,
  model_denied: 502,
  model_output: 502,
  model_truncated: 502,
  model_unavailable: 503,
  storage_unavailable: 503,
  storage_busy: 503,
  unavailable: 503,
  aborted: 503,
  storage_full: 507,
};
