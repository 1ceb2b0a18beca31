import { type ErrorCode, SedimentError } from '../memory/errors.js';
import { type Failure, STATUS_OF_ERROR } from './protocol.js';

/** A request that was turned away before any of it was done, so it is safe to send again. */
export class Refusal extends SedimentError {
  constructor(
    code: ErrorCode,
    message: string,
    readonly retryAfterSeconds: number,
  ) {
    super(code, message);
  }
}

export function codeOf(error: unknown): ErrorCode {
  return error instanceof SedimentError ? error.code : 'internal';
}

/** An unforeseen error's message may hold anything, so it isn't sent. */
export function toFailure(error: unknown): Failure {
  const code = codeOf(error);
  const message =
    code === 'internal' ? "The server failed. Its log has this request's id." : (error as Error).message;
  return { error: { code, message } };
}

export function failureResponse(error: unknown): Response {
  const failure = toFailure(error);
  const response = Response.json(failure, { status: STATUS_OF_ERROR[failure.error.code] });
  if (error instanceof Refusal) response.headers.set('Retry-After', String(error.retryAfterSeconds));
  if (response.status === 401) response.headers.set('WWW-Authenticate', 'Bearer');
  return response;
}

/** What a log may hold of an error: its kind and where it arose, but not its message, which can quote users. */
export function describeForLog(error: unknown): { code: ErrorCode; cause?: string; stack?: string[] } {
  const code = codeOf(error);
  if (code !== 'internal') return { code };
  const root = error instanceof SedimentError && error.cause ? error.cause : error;
  if (!(root instanceof Error)) return { code };
  const { name, message, stack = '', code: systemCode } = root as NodeJS.ErrnoException;
  const frames = stack.replace(message, '').match(/(?<=^ {4}at ).*/gm) ?? [];
  return { code, cause: systemCode ? `${name} ${systemCode}` : name, stack: frames };
}
