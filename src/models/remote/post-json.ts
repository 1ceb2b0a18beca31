import {
  createJsonErrorResponseHandler,
  createJsonResponseHandler,
  postJsonToApi,
} from '@ai-sdk/provider-utils';
import { z } from 'zod';
import type { Endpoint } from './endpoint.js';
import { fetchWithoutTimeout } from './fetch-without-timeout.js';

const errorSchema = z.object({ error: z.union([z.string(), z.object({ message: z.string() })]) });

/** Calls a JSON API through the AI SDK's transport, so that it fails as the SDK's providers do. */
export async function postJson(
  { url, key }: Endpoint,
  path: string,
  body: object,
  abortSignal: AbortSignal | undefined,
): Promise<unknown> {
  const failedResponseHandler = createJsonErrorResponseHandler({
    errorSchema,
    errorToMessage: ({ error }) => (typeof error === 'string' ? error : error.message),
  });
  const { value } = await postJsonToApi({
    url: url + path,
    headers: { authorization: key && `Bearer ${key}` },
    body,
    abortSignal,
    fetch: fetchWithoutTimeout,
    failedResponseHandler,
    async successfulResponseHandler(reply) {
      // Some servers report an error with status 200.
      const copy = reply.response.clone();
      const result = await createJsonResponseHandler(z.unknown())(reply);
      if (!errorSchema.safeParse(result.value).success) return result;
      throw (await failedResponseHandler({ ...reply, response: copy })).value;
    },
  });
  return value;
}
