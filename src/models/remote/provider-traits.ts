import type { Endpoint, Provider } from './endpoint.js';

/** What servers and their models disagree on. */
export interface Traits {
  /** The field of Chat Completions that limits the reply. */
  limitField: 'max_tokens' | 'max_completion_tokens';
  /** It takes `chat_template_kwargs`, by which a local server is told not to think. */
  takesTemplateArguments: boolean;
  /** The `reasoning_effort` without which it refuses tools. */
  effortWithTools?: 'none';
  /** The least that Ollama's `think` may be. */
  leastThinking: false | 'low';
  textsPerEmbedding: number;
}

/** A row holds for an endpoint that meets all of its conditions. */
interface Row {
  provider?: Provider;
  host?: RegExp;
  model?: RegExp;
  traits: Partial<Traits>;
}

const USUAL: Traits = {
  limitField: 'max_tokens',
  takesTemplateArguments: true,
  leastThinking: false,
  textsPerEmbedding: 256,
};

const OPENAI = { limitField: 'max_completion_tokens', takesTemplateArguments: false } as const;

/** Later rows win. */
const ROWS: Row[] = [
  { provider: 'openai', traits: OPENAI },
  { host: /(?:^api\.openai|\.openai\.azure)\.com$/, traits: OPENAI },
  {
    host: /^generativelanguage\.googleapis\.com$/,
    traits: { takesTemplateArguments: false, textsPerEmbedding: 100 },
  },
  { host: /^dashscope[\w-]*\.aliyuncs\.com$/, traits: { textsPerEmbedding: 10 } },
  { model: /^gpt-5\.6/, traits: { effortWithTools: 'none' } },
  { provider: 'ollama', model: /gpt-oss/, traits: { leastThinking: 'low' } },
];

export function traitsOf({ provider, url, model }: Endpoint): Traits {
  const { hostname } = new URL(url);
  const rows = ROWS.filter(
    (row) =>
      (row.provider ?? provider) === provider &&
      (row.host?.test(hostname) ?? true) &&
      (row.model?.test(model) ?? true),
  );
  return Object.assign({}, USUAL, ...rows.map(({ traits }) => traits));
}
