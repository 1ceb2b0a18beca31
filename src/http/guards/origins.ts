import type { HonoRequest, MiddlewareHandler } from 'hono';
import { SedimentError } from '../../memory/errors.js';
import type { HttpEnv } from '../http-context.js';
import { hostOf, isLoopback } from './local-only.js';

/** Refuses a browser's request from a page that is neither this server's own nor allowed. */
export function knownOrigins(allowedOrigins: string[]): MiddlewareHandler<HttpEnv> {
  return async ({ req: request }, next) => {
    if (isForeign(request, allowedOrigins))
      throw new SedimentError('forbidden', 'Pages of other origins need to be named with --allow-origin.');
    await next();
  };
}

function isForeign(request: HonoRequest, allowedOrigins: string[]): boolean {
  const origin = request.header('origin');
  if (origin === undefined)
    return request.header('sec-fetch-site') === 'cross-site' && request.path.startsWith('/v1');
  const { host, hostname } = hostOf(request);
  // Anyone can point a name of their own at this server, so only a loopback name proves that the page is ours.
  return !allowedOrigins.includes(origin) && !(origin === `http://${host}` && isLoopback(hostname));
}
