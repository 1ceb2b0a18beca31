import { isIPv6 } from 'node:net';
import { SedimentError } from '../../memory/errors.js';

interface ProviderDefaults {
  url?: string;
  urlVariable?: string;
  /** The environment variable with the API key. It is never read for another provider. */
  keyVariable?: string;
  /** The default window. Hosted models get more, since their reasoning counts as output. A large local window costs memory. */
  contextTokens: number;
}

/** A provider speaks OpenAI's API, unless `open-language-model.ts` loads another for it. */
const PROVIDERS = {
  openai: {
    url: 'https://api.openai.com/v1',
    urlVariable: 'OPENAI_BASE_URL',
    keyVariable: 'OPENAI_API_KEY',
    contextTokens: 64_000,
  },
  anthropic: {
    url: 'https://api.anthropic.com/v1',
    urlVariable: 'ANTHROPIC_BASE_URL',
    keyVariable: 'ANTHROPIC_API_KEY',
    contextTokens: 64_000,
  },
  ollama: { url: 'http://127.0.0.1:11434', urlVariable: 'OLLAMA_HOST', contextTokens: 16_384 },
  'openai-compatible': { contextTokens: 16_384 },
} satisfies Record<string, ProviderDefaults>;

type Provider = keyof typeof PROVIDERS;
const providers = Object.keys(PROVIDERS) as Provider[];

export function defaultsOf(provider: Provider): ProviderDefaults {
  return PROVIDERS[provider];
}

/** Where a named model is served. */
export interface Endpoint {
  provider: Provider;
  model: string;
  /** Without a trailing slash. */
  url: string;
  key: string | undefined;
  /** Set when the provider's own service is meant and no key was found: the variable to set. */
  missingKey?: string;
}

export function providerOf(name: string): Provider | undefined {
  return providers.find((provider) => name.startsWith(`${provider}:`));
}

/** Reads `provider:name`. An error names `option`, the setting that held it, and the `others` that it takes. */
export function resolveEndpoint(
  option: 'model' | 'embedder',
  name: string,
  given: { url?: string; key?: string },
  others: string[] = [],
): Endpoint {
  const provider = providerOf(name);
  const model = provider && name.slice(provider.length + 1).trim();
  if (!provider || !model) {
    throw new SedimentError(
      'invalid_input',
      `${option}: ${JSON.stringify(name)} is not provider:name. The providers are ${[...providers, ...others].join(', ')}.`,
    );
  }
  const defaults = defaultsOf(provider);
  const address = given.url ?? variable(defaults.urlVariable) ?? defaults.url;
  if (!address) {
    throw new SedimentError(
      'invalid_input',
      `${option}: ${name} needs its server's address, such as http://127.0.0.1:8080/v1, in ${option}Url or SEDIMENT_${option.toUpperCase()}_URL.`,
    );
  }
  const base = baseUrl(provider, address, `${option}Url`);
  // Anthropic's own clients add /v1 to their variable, also after a gateway's path.
  const url = provider === 'anthropic' && !given.url && !/\/v\d+$/.test(base) ? `${base}/v1` : base;
  const key = given.key?.trim() || variable(defaults.keyVariable);
  if (key && !/^[\x21-\x7e]+$/.test(key)) {
    throw new SedimentError(
      'invalid_input',
      `${option}: the API key holds a space or a character outside ASCII.`,
    );
  }
  const missingKey = !key && url === defaults.url ? defaults.keyVariable : undefined;
  return { provider, model, url, key, missingKey };
}

/** The provider's own variables that `resolveEndpoint` would read. */
export function variablesOf(name: string, given: { url?: string; key?: string }): string[] {
  const provider = providerOf(name);
  const { urlVariable, keyVariable } = provider ? defaultsOf(provider) : {};
  return [!given.url && urlVariable, !given.key && keyVariable].flatMap((each) => each || []);
}

export function requireKey({ provider, model, missingKey }: Endpoint): void {
  if (missingKey) {
    throw new SedimentError('model_denied', `${provider}:${model} needs an API key. Set ${missingKey}.`);
  }
}

function variable(name: string | undefined): string | undefined {
  return (name && process.env[name]?.trim()) || undefined;
}

/** Takes an address as people write it: with or without `/v1`, a route, or (as in OLLAMA_HOST) a scheme. */
function baseUrl(provider: Provider, address: string, option: string): string {
  const bare = !address.includes('://');
  const text = bare ? `http://${withHost(address)}` : address;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new SedimentError(
      'invalid_input',
      `${option}: must be an http or https address, with no password or query in it.`,
    );
  }
  const path = url.pathname.replace(/\/+$/, '').replace(/\/(chat\/completions|messages|embeddings)$/, '');
  if (provider !== 'ollama') return url.origin + (path || '/v1');
  if (bare && !/:\d+(?:\/|$)/.test(withHost(address))) url.port = '11434';
  return url.origin + path.replace(/\/(v1|api|api\/chat)$/, '');
}

/** OLLAMA_HOST may be a port alone, or an IPv6 address without its brackets. */
function withHost(address: string): string {
  if (/^:\d+$/.test(address)) return `127.0.0.1${address}`;
  return isIPv6(address) ? `[${address}]` : address;
}

/** The parameters on which providers and models differ. */
export interface Traits {
  /** The field of Chat Completions that limits the reply. */
  limitField: 'max_tokens' | 'max_completion_tokens';
  /** It takes `chat_template_kwargs`, by which a local server is told not to think. */
  takesTemplateArguments: boolean;
  /** The `reasoning_effort` without which it refuses tools. */
  effortWithTools?: 'none';
  /** The lowest value of Ollama's `think` that the model accepts. */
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
