import { type Endpoint, requireKey } from '../../remote/endpoint.js';
import type { Connection } from './connection.js';

/** Loads a provider's code on the first call, so that a store with a model still opens and recalls quickly. */
export function connect(endpoint: Endpoint, contextTokens: number): Connection {
  let connecting: Promise<Connection> | undefined;
  return async (request) => {
    requireKey(endpoint);
    connecting ??= load(endpoint, contextTokens);
    return (await connecting)(request);
  };
}

async function load(endpoint: Endpoint, contextTokens: number): Promise<Connection> {
  switch (endpoint.provider) {
    case 'ollama':
      return (await import('./ollama.js')).connectOllama(endpoint, contextTokens);
    case 'anthropic':
      return (await import('./anthropic.js')).connectAnthropic(endpoint);
    default:
      return (await import('./openai.js')).connectOpenAi(endpoint);
  }
}
