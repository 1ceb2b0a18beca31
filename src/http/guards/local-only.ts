import type { MiddlewareHandler } from 'hono';
import { SedimentError } from '../../memory/errors.js';
import type { HttpEnv } from '../http-context.js';

const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i;
const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-real-ip'];

export function isLoopback(hostname: string): boolean {
  return LOOPBACK.test(hostname);
}

/**
 * Guards a server that asks for no key. Any web page can make a browser call loopback, from its own origin or under
 * a name that it points there, and a proxy would hand the whole store to whoever reaches it.
 */
export function localOnly(allowedOrigins: string[]): MiddlewareHandler<HttpEnv> {
  return async ({ req: request }, next) => {
    const url = new URL(request.url);
    const host = request.header('host') ?? url.host;
    if (!isLoopback(host.replace(/:\d+$/, '')) || PROXY_HEADERS.some((name) => request.header(name))) {
      throw new SedimentError(
        'forbidden',
        'This server answers only at localhost. Behind a proxy or another name, start it with --require-key.',
      );
    }
    const origin = request.header('origin');
    const foreign =
      origin === undefined
        ? request.header('sec-fetch-site') === 'cross-site' && url.pathname.startsWith('/v1')
        : origin !== `http://${host}` && !allowedOrigins.includes(origin);
    if (foreign) {
      throw new SedimentError('forbidden', 'Pages of other origins need to be named with --allow-origin.');
    }
    await next();
  };
}
