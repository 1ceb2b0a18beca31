import type { HonoRequest, MiddlewareHandler } from 'hono';
import { SedimentError } from '../../memory/errors.js';
import type { HttpEnv } from '../http-context.js';

const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i;
const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-real-ip'];

export function isLoopback(hostname: string): boolean {
  return LOOPBACK.test(hostname);
}

export function hostOf(request: HonoRequest): { host: string; hostname: string } {
  const host = request.header('host') ?? new URL(request.url).host;
  return { host, hostname: host.replace(/:\d+$/, '') };
}

/**
 * Guards a server that asks for no key. Any web page can make a browser call loopback under a name that it
 * points there, and a proxy would hand the whole store to whoever reaches it.
 */
export function localOnly(): MiddlewareHandler<HttpEnv> {
  return async ({ req: request }, next) => {
    if (!isLoopback(hostOf(request).hostname) || PROXY_HEADERS.some((name) => request.header(name))) {
      throw new SedimentError(
        'forbidden',
        'This server answers only at localhost. Behind a proxy or another name, start it with --require-key.',
      );
    }
    await next();
  };
}
