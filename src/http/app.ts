import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono, type MiddlewareHandler } from 'hono';
import { compress } from 'hono/compress';
import { cors } from 'hono/cors';
import { requestId } from 'hono/request-id';
import { matchedRoutes } from 'hono/route';
import { secureHeaders } from 'hono/secure-headers';
import { coversAll } from '../ledger/access.js';
import { SedimentError } from '../memory/errors.js';
import { internalsOf } from '../store/open-store.js';
import { describeForLog, failureResponse } from './failure.js';
import { authenticate, knownOrigins, localOnly } from './guards.js';
import { MCP_PATHS, mcpRoute } from './mcp-route.js';
import { openApiDocument } from './openapi.js';
import { REPORT_HEADER } from './protocol.js';
import { proxyRoutes } from './proxy.js';
import { storeRoutes, subjectRoutes } from './routes.js';
import type { HttpEnv, Route, Services } from './services.js';

const SELF = ["'self'"];
const NONE = ["'none'"];

/** The whole server as a `fetch` handler. */
export function createApp(services: Services): Hono<HttpEnv> {
  const { store, settings, metrics } = services;
  // Routes match the undecoded path, so that an encoded slash in a subject's name can't select another route.
  const app = new Hono<HttpEnv>({ getPath: ({ url }) => new URL(url).pathname });
  app.onError(failureResponse);
  app.notFound(() =>
    failureResponse(new SedimentError('not_found', 'No such route. /openapi.json lists them.')),
  );

  app.use(requestId(), observe(services));
  app.use(
    secureHeaders({
      strictTransportSecurity: false,
      xFrameOptions: 'DENY',
      contentSecurityPolicy: {
        defaultSrc: NONE,
        scriptSrc: SELF,
        styleSrc: SELF,
        imgSrc: SELF,
        connectSrc: SELF,
        baseUri: NONE,
        formAction: NONE,
        frameAncestors: NONE,
        requireTrustedTypesFor: ["'script'"],
      },
    }),
  );
  const origins = knownOrigins(settings.allowOrigin);
  // The MCP specification requires an origin check on every connection, even one with a key.
  if (settings.requireKey) for (const path of MCP_PATHS) app.use(path, origins);
  else app.use(localOnly(), origins);
  if (settings.allowOrigin.length > 0) {
    app.use(
      cors({ origin: settings.allowOrigin, exposeHeaders: [REPORT_HEADER, 'Retry-After'], maxAge: 600 }),
    );
  }

  const identify = authenticate(store, settings);
  app.use('/v1/*', identify, async (context, next) => {
    await next();
    // `context.header` would copy the response.
    context.res.headers.set('Cache-Control', 'no-store');
  });
  app.use('/mcp', identify);
  for (const path of MCP_PATHS) app.all(path, mcpRoute(services));
  addRoutes(app, [...storeRoutes(services), ...proxyRoutes(services), ...subjectRoutes(services)]);

  let document: object | undefined;
  app.get('/openapi.json', (context) => {
    document ??= openApiDocument();
    return context.json(document);
  });
  app.get('/healthz', async (context) => {
    await internalsOf(store).ping();
    return context.json({ status: 'ok' });
  });
  app.get('/metrics', identify, async (context) => {
    if (!coversAll(context.var.grant))
      throw new SedimentError('forbidden', 'Metrics need a key for all subjects.');
    return metrics.scrape();
  });
  addWebPage(app);
  return app;
}

/** Adds the routes. Any other verb on one of their paths gets a 405 that lists the allowed ones. */
function addRoutes(app: Hono<HttpEnv>, routes: Route[]): void {
  for (const route of routes) app.on(...route);
  for (const path of new Set(routes.map(([, path]) => path))) {
    const verbs = routes.flatMap(([verb, other]) => (other === path ? verb : [])).join(', ');
    const error = { code: 'invalid_input', message: `This route takes ${verbs}.` };
    app.all(path, (context) => context.json({ error }, 405, { Allow: verbs }));
  }
}

/** Logs and counts each request by its route's pattern, since its path and query hold users' names. */
function observe({ metrics, log }: Services): MiddlewareHandler<HttpEnv> {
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

const WEB_ROOT = fileURLToPath(new URL('../../dist/web', import.meta.url));

/** Serves the built page. It holds no data, so it needs no key. */
function addWebPage(app: Hono<HttpEnv>): void {
  if (!existsSync(WEB_ROOT)) {
    app.get('/', (context) => context.text('The page has not been built. Run: npm run build', 404));
    return;
  }
  app.on(
    'GET',
    ['/', '/icon.svg', '/assets/:file'],
    compress(),
    async (context, next) => {
      await next();
      // An asset's name changes with its content.
      const isImmutable = context.res.ok && context.req.param('file');
      context.header('Cache-Control', isImmutable ? 'max-age=31536000, immutable' : 'no-cache');
    },
    serveStatic({ root: WEB_ROOT }),
  );
}
