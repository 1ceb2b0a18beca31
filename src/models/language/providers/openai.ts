import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { Endpoint } from '../../remote/endpoint.js';
import { type Adaptation, adapting } from './adapting.js';
import { connectAiSdk } from './ai-sdk.js';
import type { Connection } from './connection.js';

/** The choices on which servers of the Chat Completions API disagree. */
interface Parameters {
  limitField: 'max_tokens' | 'max_completion_tokens' | undefined;
  format: 'json_schema' | 'json_object' | undefined;
  thinkingOff: boolean;
}

const ADAPTATIONS: Adaptation<Parameters>[] = [
  {
    complaint: /chat_template_kwargs/,
    adapt: (sent) => (sent.thinkingOff ? { ...sent, thinkingOff: false } : undefined),
  },
  {
    complaint: /max_completion_tokens/,
    adapt: (sent) =>
      sent.limitField && {
        ...sent,
        limitField: sent.limitField === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens',
      },
  },
  {
    complaint: /max_(completion_)?tokens/,
    adapt: (sent) => sent.limitField && { ...sent, limitField: undefined },
  },
  {
    complaint: /response_format|json_schema/,
    adapt: (sent) => (sent.format === 'json_schema' ? { ...sent, format: 'json_object' } : undefined),
  },
  {
    complaint: /response_format|json_object/,
    adapt: (sent) => (sent.format === 'json_object' ? { ...sent, format: undefined } : undefined),
  },
];

/** OpenAI, and the servers that copy its API. No sampling parameter is sent: reasoning models refuse them. */
export function connectOpenAi({ provider, model, url, key }: Endpoint): Connection {
  const send = adapting(ADAPTATIONS);
  const official = provider === 'openai';

  return (request) =>
    send(
      {
        limitField: official ? 'max_completion_tokens' : 'max_tokens',
        format: request.responseFormat && 'json_schema',
        thinkingOff: !official && !request.exact,
      },
      ({ limitField, format, thinkingOff }) => {
        const server = createOpenAICompatible({
          name: 'server',
          baseURL: url,
          apiKey: key,
          supportsStructuredOutputs: true,
          transformRequestBody: ({ max_tokens, response_format, ...body }) => ({
            ...body,
            ...(limitField && { [limitField]: max_tokens }),
            ...(format && { response_format: format === 'json_schema' ? response_format : { type: format } }),
            ...(thinkingOff && { chat_template_kwargs: { enable_thinking: false } }),
          }),
        });
        return connectAiSdk(server.chatModel(model))(request);
      },
    );
}
