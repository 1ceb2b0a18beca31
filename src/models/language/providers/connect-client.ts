import { SedimentError } from '../../../memory/errors.js';
import type { Connection } from './connection.js';

const CLIENTS = {
  'claude-code': async () => (await import('./claude-code.js')).claudeCode,
  codex: async () => (await import('./codex.js')).codex,
};

export const clientProviders = Object.keys(CLIENTS) as (keyof typeof CLIENTS)[];

/** The coding agent whose own model a `model` option names, if any. */
export function clientProviderOf(model: unknown): keyof typeof CLIENTS | undefined {
  return clientProviders.find((provider) => typeof model === 'string' && model.startsWith(`${provider}:`));
}

/** The connection for `client:model`, which loads on its first call. Undefined for any other provider's name. */
export function connectClient(name: string): Connection | undefined {
  const client = clientProviderOf(name);
  if (!client) return undefined;
  const model = name.slice(client.length + 1).trim();
  if (!model) throw new SedimentError('invalid_input', `model: name a model after "${client}:".`);
  return async (request) => {
    const { connectHeadless } = await import('./headless.js');
    return connectHeadless(await CLIENTS[client](), name, model)(request);
  };
}
