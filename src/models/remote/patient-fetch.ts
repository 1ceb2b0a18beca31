import { type Dispatcher, getGlobalDispatcher } from 'undici';

const dispatcher: Pick<Dispatcher, 'dispatch'> = {
  dispatch: (options, handler) =>
    getGlobalDispatcher().dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
};

/** Node's fetch gives up after 300 seconds of silence, which a model may well need. This one waits for its signal. */
export const patientFetch: typeof fetch = (input, init) =>
  fetch(input, { ...init, dispatcher } as RequestInit);
