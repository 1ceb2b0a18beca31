import type { MiddlewareHandler } from 'hono';
import { matchedRoutes } from 'hono/route';
import { describeForLog } from './failure.js';
import type { HttpEnv } from './http-context.js';
import type { Services } from './services.js';

/** Logs and counts each request by its route's pattern, since its path and query hold users' names. */
export function observe({ metrics, log }: Services): MiddlewareHandler<HttpEnv> {
  return async (context, next) => {
    const began = performance.now();
    await next();
    const ms = performance.now() - began;
    const { method } = context.req;
    const { status } = context.res;
    const route = matchedRoutes(context).findLast(({ path }) => !path.endsWith('*'))?.path ?? 'other';
    metrics.requests.observe({ method, route, status }, ms / 1_000);
    log({
      event: 'request',
      id: context.var.requestId,
      method,
      route,
      status,
      ms: Math.round(ms),
      key: context.var.keyId,
      ...(context.error && describeForLog(context.error)),
    });
  };
}
