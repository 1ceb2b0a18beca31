import { z } from 'zod';
import { messageOf, SedimentError } from '../../memory/errors.js';
import { withRetries } from '../retry.js';

/** A server that asks for a longer wait is left to the caller, who can put the work back in its queue. */
const LONGEST_WAIT_MS = 30_000;

export interface CallPolicy {
  /** Names the model in errors. */
  name: string;
  /** For each try. A call that ran out of time is not tried again. */
  timeoutMs: number;
  retries: number;
  /** Kept out of error messages. */
  key?: string;
}

/** Runs a request with a time limit, and again after passing faults. It throws only SedimentError. */
export function callRemote<Result>(
  policy: CallPolicy,
  request: (signal: AbortSignal) => PromiseLike<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  let transient = false;
  const attempt = (): Promise<Result> =>
    withDeadline(policy, request, signal).catch((cause) => {
      const failure = explainFailure(policy.name, cause, policy.key);
      transient = failure.transient;
      throw failure.error;
    });
  return withRetries(attempt, {
    retries: policy.retries,
    signal,
    waitAfter({ cause }) {
      const waitMs = askedWaitMs(cause) ?? 0;
      return transient && waitMs <= LONGEST_WAIT_MS ? waitMs : undefined;
    },
  });
}

/** Settles on time even if the request ignores its signal. */
async function withDeadline<Result>(
  { name, timeoutMs }: CallPolicy,
  request: (signal: AbortSignal) => PromiseLike<Result>,
  outer: AbortSignal | undefined,
): Promise<Result> {
  const controller = new AbortController();
  const stopped = new Promise<never>((_resolve, reject) => {
    controller.signal.addEventListener('abort', () => reject(controller.signal.reason));
  });
  const cancel = (): void => controller.abort(outer?.reason);
  const timer = setTimeout(() => {
    controller.abort(
      new SedimentError('model_unavailable', `${name} timed out: no reply within ${timeoutMs / 1000} s.`),
    );
  }, timeoutMs);
  outer?.addEventListener('abort', cancel);
  try {
    return await Promise.race([stopped, request(controller.signal)]);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener('abort', cancel);
  }
}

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

type Meaning = 'out of money' | 'too long' | 'rate limit';

/** What providers put in an error's `code`, `type` or `status`. */
const MEANINGS = new Map<unknown, Meaning>([
  ['insufficient_quota', 'out of money'], // OpenAI
  ['context_length_exceeded', 'too long'], // OpenAI
  ['billing_error', 'out of money'], // Anthropic
  ['request_too_large', 'too long'], // Anthropic
  ['exceed_context_size_error', 'too long'], // llama.cpp
  ['RESOURCE_EXHAUSTED', 'rate limit'], // Gemini, which words it as OpenAI words a spent quota
]);

/** For errors with no telling code, such as all of Ollama's and Anthropic's `invalid_request_error`. */
const WORDINGS: [RegExp, Meaning][] = [
  [
    /insufficient_quota|current quota|credit balance|spend(ing)? (limit|cap)|usage limits?\b/i,
    'out of money',
  ],
  [
    /context[ _](length|size|window)|prompt (is )?too long|input (length|is too large)|too many tokens|request too large/i,
    'too long',
  ],
];

const errorSchema = z.object({
  error: z.looseObject({ details: z.array(z.looseObject({})).catch([]) }),
});

/** Decides what a provider's error means for the work: wait, split, or stop until someone acts. */
export function explainFailure(name: string, cause: unknown, secret?: string): Failure {
  if (cause instanceof SedimentError) return { error: cause, transient: false };
  const { statusCode: status, isRetryable, name: type } = (cause ?? {}) as CallError;
  const meaning = meaningOf(cause);
  const detail = `${status ? `HTTP ${status}: ` : ''}${detailOf(cause, secret)}`;
  const failure = (code: SedimentError['code'], message: string, transient = false): Failure => ({
    error: new SedimentError(code, `${name} ${message}`, { cause }),
    transient,
  });

  if (status === 401 || status === 403 || type === 'AI_LoadAPIKeyError') {
    return failure('model_denied', `refused access (${detail}). Check the API key.`);
  }
  if (status === 402 || meaning === 'out of money') {
    return failure('model_denied', `is out of quota (${detail}). Check the account's billing.`);
  }
  if (status === 404) {
    return failure('model_denied', `was not found (${detail}). Check the model's name and address.`);
  }
  if (status === 413 || meaning === 'too long') {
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

function meaningOf(cause: unknown): Meaning | undefined {
  const { responseBody = '', statusCode } = (cause ?? {}) as CallError;
  const error = errorIn(responseBody);
  const coded = MEANINGS.get(error?.code) ?? MEANINGS.get(error?.type) ?? MEANINGS.get(error?.status);
  if (coded) return coded;
  if (statusCode === 429 && askedWaitMs(cause)) return 'rate limit';
  return WORDINGS.find(([wording]) => wording.test(`${messageOf(cause)} ${responseBody}`))?.[1];
}

/** How long the server asks to be left alone: in a header, or as Google does in the body. */
function askedWaitMs(cause: unknown): number | undefined {
  const { responseHeaders: headers, responseBody = '' } = (cause ?? {}) as CallError;
  const after = headers?.['retry-after'];
  const waitMs = [
    Number.parseFloat(headers?.['retry-after-ms'] ?? ''),
    after ? Number(after) * 1000 : Number.NaN,
    after ? Date.parse(after) - Date.now() : Number.NaN,
    ...(errorIn(responseBody)?.details ?? []).map(
      ({ retryDelay }) => Number.parseFloat(String(retryDelay)) * 1000,
    ),
  ].find(Number.isFinite);
  return waitMs === undefined ? undefined : Math.max(0, waitMs);
}

/** Gemini wraps its error in a list. A body that isn't JSON, such as a gateway's page, has none. */
function errorIn(body: string): z.infer<typeof errorSchema>['error'] | undefined {
  try {
    return errorSchema.safeParse([JSON.parse(body)].flat()[0]).data?.error;
  } catch {
    return undefined;
  }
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
