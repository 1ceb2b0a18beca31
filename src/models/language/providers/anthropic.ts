import { createAnthropic } from '@ai-sdk/anthropic';
import type { Endpoint } from '../../remote/endpoint.js';
import { fetchWithoutTimeout } from '../../remote/fetch-without-timeout.js';
import { type Connection, connectAiSdk } from './connection.js';

/** The native Messages API, since Anthropic's OpenAI-compatible one ignores schemas. */
export function connectAnthropic({ model, url, key }: Endpoint): Connection {
  // The provider insists on a key, which a gateway may not need.
  return connectAiSdk(
    createAnthropic({ baseURL: url, apiKey: key ?? 'none', fetch: fetchWithoutTimeout })(model),
  );
}
