import { type Dispatcher, getGlobalDispatcher } from 'undici';

const dispatcher: Pick<Dispatcher, 'dispatch'> = {
  dispatch: (options, handler) =>
    getGlobalDispatcher().dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
};

/** Node's fetch times out after 300 seconds of silence, and a model may need longer. This one stops only on its signal. */
export const fetchWithoutTimeout: typeof fetch = (input, init) =>
  fetch(input, { ...init, dispatcher } as RequestInit);
