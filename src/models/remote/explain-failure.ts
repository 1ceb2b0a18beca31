import { messageOf, SedimentError } from '../../memory/errors.js';

/** The fields of the AI SDK's APICallError, read by shape so that any version of it will do. */
export interface CallError {
  name?: string;
  statusCode?: number;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  isRetryable?: boolean;
  cause?: unknown;
}

export interface Failure {
  error: SedimentError;
  /** The same request may succeed in a moment. */
  transient: boolean;
}

const LONGEST_DETAIL = 300;

const OUT_OF_MONEY =
  /insufficient_quota|current quota|credit balance|spend(ing)? (limit|cap)|usage limits?\b/i;
const TOO_LONG =
  /context[ _](length|size|window)|exceed_context|prompt (is )?too long|input (length|is too large)|too many tokens|request too large/i;

/** Decides what a provider's error means for the work: wait, split, or stop until someone acts. */
export function explainFailure(name: string, cause: unknown, secret?: string): Failure {
  if (cause instanceof SedimentError) return { error: cause, transient: false };
  const { statusCode: status, responseBody = '', isRetryable, name: type } = (cause ?? {}) as CallError;
  const said = `${messageOf(cause)} ${responseBody}`;
  const detail = `${status ? `HTTP ${status}: ` : ''}${detailOf(cause, secret)}`;
  const failure = (code: SedimentError['code'], message: string, transient = false): Failure => ({
    error: new SedimentError(code, `${name} ${message}`, { cause }),
    transient,
  });

  if (status === 401 || status === 403 || type === 'AI_LoadAPIKeyError') {
    return failure('model_denied', `refused access (${detail}). Check the API key.`);
  }
  if (status === 402 || OUT_OF_MONEY.test(said)) {
    return failure('model_denied', `is out of quota (${detail}). Check the account's billing.`);
  }
  if (status === 404) {
    return failure('model_denied', `was not found (${detail}). Check the model's name and address.`);
  }
  if (status === 413 || TOO_LONG.test(said)) {
    return failure('model_truncated', `was sent more than it can read at once (${detail}).`);
  }
  if (status === 429) return failure('model_unavailable', `is rate-limited (${detail}).`, true);
  if (status === undefined) {
    const offline = isRetryable === true || (cause instanceof TypeError && cause.cause !== undefined);
    return failure(
      'model_unavailable',
      `${offline ? 'could not be reached' : 'failed'} (${detail}).`,
      offline,
    );
  }
  return failure('model_unavailable', `failed (${detail}).`, isRetryable ?? status >= 500);
}

/** A server's words end up in reports and terminals, so they are kept short, on one line, and without the key. */
function detailOf(error: unknown, secret: string | undefined): string {
  const reason = error instanceof TypeError && error.cause ? error.cause : error;
  const message = messageOf(reason) || (error as CallError).responseBody || 'no reason given';
  return (secret ? message.replaceAll(secret, '[key]') : message)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .slice(0, LONGEST_DETAIL)
    .toWellFormed()
    .replace(/[. ]+$/, '');
}
