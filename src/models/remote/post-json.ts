import { APICallError } from '@ai-sdk/provider';
import type { Endpoint } from './endpoint.js';
import { patientFetch } from './patient-fetch.js';

/** Calls an API that has no AI SDK provider, and fails as a provider would. */
export async function postJson(
  endpoint: Endpoint,
  path: string,
  body: object,
  signal: AbortSignal | undefined,
): Promise<unknown> {
  const url = endpoint.url + path;
  const response = await patientFetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      ...(endpoint.key && { authorization: `Bearer ${endpoint.key}` }),
    },
    body: JSON.stringify(body),
    signal,
  });
  const text = await response.text();
  const failure = (message: string, cause?: unknown): APICallError =>
    new APICallError({
      message,
      url,
      requestBodyValues: undefined,
      statusCode: response.status,
      responseHeaders: Object.fromEntries(response.headers),
      responseBody: text,
      cause,
    });

  let reply: { error?: unknown } | null;
  try {
    reply = JSON.parse(text);
  } catch (error) {
    throw failure(response.ok ? 'The response is not JSON.' : text || response.statusText, error);
  }
  if (response.ok && !reply?.error) return reply;
  throw failure(typeof reply?.error === 'string' ? reply.error : text);
}
