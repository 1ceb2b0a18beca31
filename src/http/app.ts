import { Hono } from 'hono';
import { cors } from 'hono/cors';
import { requestId } from 'hono/request-id';
import { secureHeaders } from 'hono/secure-headers';
import { coversAll } from '../ledger/access/grant.js';
import { SedimentError } from '../memory/errors.js';
import { internalsOf } from '../store/open-store.js';
import { openApiDocument } from './api/openapi.js';
import { REPORT_HEADER } from './api/wire.js';
import { failureResponse } from './failure.js';
import { authenticate } from './guards/authenticate.js';
import { localOnly } from './guards/local-only.js';
import { knownOrigins } from './guards/origins.js';
import type { HttpEnv, Route } from './http-context.js';
import { observe } from './observe.js';
import { proxyRoutes } from './proxy/proxy-routes.js';
import { MCP_PATHS, mcpRoute } from './routes/mcp-route.js';
import { storeRoutes } from './routes/store-routes.js';
import { subjectRoutes } from './routes/subject-routes.js';
import { addWebPage } from './routes/web-page.js';
import type { Services } from './services.js';

const SELF = ["'self'"];
const NONE = ["'none'"];

/** The whole server as a `fetch` handler. */
export function createApp(services: Services): Hono<HttpEnv> {
  const { store, settings, metrics } = services;
  // Routing sees the path undecoded, so that no character in a subject's name can steer it.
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
  // MCP asks that the origin be checked on every connection, with a key or without.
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
    context.header('Cache-Control', 'no-store');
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
    const { gate, storage } = internalsOf(store);
    await gate.run(() => storage.database.selectFrom('subjects').select('revision').limit(1).execute());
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

/** Adds the routes, and tells a caller who uses another verb on their paths which ones there are. */
function addRoutes(app: Hono<HttpEnv>, routes: Route[]): void {
  for (const route of routes) app.on(...route);
  for (const path of new Set(routes.map(([, path]) => path))) {
    const verbs = routes.flatMap(([verb, other]) => (other === path ? verb : [])).join(', ');
    const error = { code: 'invalid_input', message: `This route takes ${verbs}.` };
    app.all(path, (context) => context.json({ error }, 405, { Allow: verbs }));
  }
}
