import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { type Endpoint, traitsOf } from '../../remote/endpoint.js';
import { fetchWithoutTimeout } from '../../remote/fetch-without-timeout.js';
import { type Adaptation, adapting, type Connection, connectAiSdk } from './connection.js';

/** The choices on which servers of the Chat Completions API disagree. */
interface Parameters {
  limitField: 'max_tokens' | 'max_completion_tokens' | undefined;
  format: 'json_schema' | 'json_object' | undefined;
  thinkingOff: boolean;
  effort: 'none' | undefined;
}

/** For a server that the table in `endpoint.ts` doesn't list. */
const ADAPTATIONS: Adaptation<Parameters>[] = [
  {
    errorPattern: /reasoning_effort/,
    adapt: (sent) => ({ ...sent, effort: sent.effort ? undefined : 'none' }),
  },
  {
    errorPattern: /chat_template_kwargs/,
    adapt: (sent) => (sent.thinkingOff ? { ...sent, thinkingOff: false } : undefined),
  },
  {
    errorPattern: /max_completion_tokens/,
    adapt: (sent) =>
      sent.limitField && {
        ...sent,
        limitField: sent.limitField === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens',
      },
  },
  {
    errorPattern: /max_(completion_)?tokens/,
    adapt: (sent) => sent.limitField && { ...sent, limitField: undefined },
  },
  {
    errorPattern: /response_format|json_schema/,
    adapt: (sent) => (sent.format === 'json_schema' ? { ...sent, format: 'json_object' } : undefined),
  },
  {
    errorPattern: /response_format|json_object/,
    adapt: (sent) => (sent.format === 'json_object' ? { ...sent, format: undefined } : undefined),
  },
];

/** OpenAI, and the servers that copy its API. No sampling parameter is sent: reasoning models refuse them. */
export function connectOpenAi(endpoint: Endpoint): Connection {
  const { model, url, key } = endpoint;
  const send = adapting(ADAPTATIONS);
  const traits = traitsOf(endpoint);

  return (request) =>
    send(
      {
        limitField: traits.limitField,
        format: request.responseFormat && 'json_schema',
        thinkingOff: traits.takesTemplateArguments && !request.exact,
        effort: request.tools && traits.effortWithTools,
      },
      ({ limitField, format, thinkingOff, effort }) => {
        const server = createOpenAICompatible({
          name: 'server',
          baseURL: url,
          apiKey: key,
          fetch: fetchWithoutTimeout,
          supportsStructuredOutputs: true,
          transformRequestBody: ({ max_tokens, response_format, ...body }) => ({
            ...body,
            ...(limitField && { [limitField]: max_tokens }),
            ...(format && { response_format: format === 'json_schema' ? response_format : { type: format } }),
            ...(effort && { reasoning_effort: effort }),
            ...(thinkingOff && { chat_template_kwargs: { enable_thinking: false } }),
          }),
        });
        return connectAiSdk(server.chatModel(model))(request);
      },
    );
}
