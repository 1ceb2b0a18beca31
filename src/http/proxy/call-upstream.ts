import { proxy } from 'hono/proxy';
import { SedimentError, throwIfAborted } from '../../memory/errors.js';
import { patientFetch } from '../../models/remote/patient-fetch.js';

export interface Upstream {
  url: string;
  key?: string;
}

/** Any other header may hold our key, or tell a gateway where to send the request and whom to bill. */
const PASSED_HEADERS = [
  'accept',
  'user-agent',
  'idempotency-key',
  'traceparent',
  'openai-beta',
  'anthropic-beta',
];

/** These would speak for our origin. */
const DROPPED_HEADERS = /^(?:set-cookie|alt-svc|strict-transport-security|access-control-.*)$/;

/** Sends a request on with the operator's key, for as long as the caller waits. The reply's body is still unread. */
export async function callUpstream(
  upstream: Upstream,
  path: string,
  request: Request,
  body?: string,
): Promise<Response> {
  const url = new URL(upstream.url);
  url.pathname = (url.pathname.replace(/\/+$/, '') || '/v1') + path;
  const headers = new Headers([...request.headers].filter(([name]) => PASSED_HEADERS.includes(name)));
  if (body !== undefined) headers.set('content-type', 'application/json');
  if (upstream.key) headers.set('authorization', `Bearer ${upstream.key}`);

  const { method, signal } = request;
  const init = { method, headers, body, signal, redirect: 'error', customFetch: patientFetch } as const;
  const response = await proxy(url, init).catch((cause) => {
    throw upstreamFailure(cause, signal);
  });
  for (const name of [...response.headers.keys()]) {
    if (DROPPED_HEADERS.test(name)) response.headers.delete(name);
  }
  return response;
}

/** Names the kind of fault, and not the address, which is the operator's business. */
export function upstreamFailure(cause: unknown, signal: AbortSignal): SedimentError {
  throwIfAborted(signal);
  const { code, message = 'no reason given' } = ((cause as Error).cause ??
    {}) as Partial<NodeJS.ErrnoException>;
  return new SedimentError('model_unavailable', `The upstream gave no reply (${code ?? message}).`, {
    cause,
  });
}
