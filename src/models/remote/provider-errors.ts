import { z } from 'zod';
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

type Meaning = 'no access' | 'out of quota' | 'not found' | 'too long' | 'rate limit';

/** Statuses that mean the same at every provider. A 400 or a 429 has several meanings, which the next tables tell apart. */
const STATUSES = new Map<unknown, Meaning>([
  [401, 'no access'],
  [402, 'out of quota'],
  [403, 'no access'],
  [404, 'not found'],
  [413, 'too long'],
]);

/** What providers put in an error's `code`, `type`, `status` or `details.error_code`. */
const CODES = new Map<unknown, Meaning>([
  // OpenAI
  ['insufficient_quota', 'out of quota'],
  ['credit_balance_exhausted', 'out of quota'],
  ['organization_usage_limit_exceeded', 'out of quota'],
  ['organization_spend_limit_exceeded', 'out of quota'],
  ['project_spend_limit_exceeded', 'out of quota'],
  ['api_key_spend_limit_exceeded', 'out of quota'],
  ['context_length_exceeded', 'too long'],
  // Anthropic
  ['enforced_spend_limit_reached', 'out of quota'],
  // llama.cpp
  ['exceed_context_size_error', 'too long'],
  // Gemini, whose message for a rate limit is the one that OpenAI gives for a spent quota
  ['RESOURCE_EXHAUSTED', 'rate limit'],
]);

/** The errors that have no status or code of their own, so that only their message tells them from others. */
const MESSAGES: [RegExp, Meaning][] = [
  // Anthropic sends these as a 400 of type `invalid_request_error`, like any malformed request.
  [/credit balance is too low|API usage limits/i, 'out of quota'],
  [/prompt is too long/i, 'too long'],
  // Ollama's errors are a bare string, and servers that copy OpenAI's API often leave its codes out.
  [/context (?:length|size|window)|too many tokens|input is too large/i, 'too long'],
  [/exceeded your current quota/i, 'out of quota'],
  // OpenAI reports a request that is larger than a minute's allowance as a rate limit, though waiting can't help.
  [/request too large/i, 'too long'],
];

const REPORTS: Record<Meaning, { code: SedimentError['code']; problem: string; advice?: string }> = {
  'no access': { code: 'model_denied', problem: 'refused access', advice: 'Check the API key.' },
  'out of quota': {
    code: 'model_denied',
    problem: 'is out of quota',
    advice: "Check the account's billing.",
  },
  'not found': {
    code: 'model_denied',
    problem: 'was not found',
    advice: "Check the model's name and address.",
  },
  'too long': { code: 'model_truncated', problem: 'was sent more than it can read at once' },
  'rate limit': { code: 'model_unavailable', problem: 'is rate-limited' },
};

/** Google's `details` is a list, and Anthropic's is one object. */
const errorSchema = z.object({
  error: z.looseObject({
    details: z.preprocess((details) => [details].flat(), z.array(z.looseObject({}))).catch([]),
  }),
});

/** Turns a provider's error into one whose code says what to do: wait, send less, or stop until someone acts. */
export function explainFailure(name: string, cause: unknown, secret?: string): Failure {
  if (cause instanceof SedimentError) return { error: cause, transient: false };
  const { statusCode: status, isRetryable } = (cause ?? {}) as CallError;
  const meaning = meaningOf(cause);
  const isOffline =
    status === undefined &&
    (isRetryable === true || (cause instanceof TypeError && cause.cause !== undefined));
  const { code, problem, advice } = meaning
    ? REPORTS[meaning]
    : {
        code: 'model_unavailable' as const,
        problem: isOffline ? 'could not be reached' : 'failed',
        advice: undefined,
      };
  const detail = `${status ? `HTTP ${status}: ` : ''}${detailOf(cause, secret)}`;
  const message = `${name} ${problem} (${detail}).${advice ? ` ${advice}` : ''}`;
  const transient = meaning ? meaning === 'rate limit' : isOffline || (isRetryable ?? (status ?? 0) >= 500);
  return { error: new SedimentError(code, message, { cause }), transient };
}

function meaningOf(cause: unknown): Meaning | undefined {
  const { name, responseBody = '', statusCode } = (cause ?? {}) as CallError;
  if (name === 'AI_LoadAPIKeyError') return 'no access';
  const error = errorIn(responseBody);
  const codes = [error?.code, error?.type, error?.status, error?.details[0]?.error_code];
  const known = STATUSES.get(statusCode) ?? CODES.get(codes.find((each) => CODES.has(each)));
  if (known) return known;
  if (statusCode === 429 && askedWaitMs(cause)) return 'rate limit';
  const [, worded] = MESSAGES.find(([words]) => words.test(`${messageOf(cause)} ${responseBody}`)) ?? [];
  return worded ?? (statusCode === 429 ? 'rate limit' : undefined);
}

/** How long the server asks to be left alone: in a header, or as Google does in the body. */
export function askedWaitMs(cause: unknown): number | undefined {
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
