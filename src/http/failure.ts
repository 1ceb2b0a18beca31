import { codeOf, type ErrorCode, SedimentError } from '../memory/errors.js';
import { type Failure, STATUS_OF_ERROR } from './protocol.js';

/** The request was refused before any work began, so it is safe to retry. */
export class Refusal extends SedimentError {
  constructor(
    code: ErrorCode,
    message: string,
    readonly retryAfterSeconds: number,
  ) {
    super(code, message);
  }
}

/** The body of an error response. An unexpected error's message is withheld, since it could contain anything. */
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

/** An error's type and stack, for the log. Its message is left out, since it may quote users' text. */
export function describeForLog(error: unknown): { code: ErrorCode; cause?: string; stack?: string[] } {
  const code = codeOf(error);
  if (code !== 'internal') return { code };
  const root = error instanceof SedimentError && error.cause ? error.cause : error;
  if (!(root instanceof Error)) return { code };
  const { name, message, stack = '', code: systemCode } = root as NodeJS.ErrnoException;
  const frames = stack.replace(message, '').match(/(?<=^ {4}at ).*/gm) ?? [];
  return { code, cause: systemCode ? `${name} ${systemCode}` : name, stack: frames };
}
