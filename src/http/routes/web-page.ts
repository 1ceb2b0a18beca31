import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { serveStatic } from '@hono/node-server/serve-static';
import type { Hono } from 'hono';
import { compress } from 'hono/compress';
import type { HttpEnv } from '../http-context.js';

const ROOT = fileURLToPath(new URL('../../../dist/web', import.meta.url));

/** Serves the built page. It holds no data, so it needs no key. */
export function addWebPage(app: Hono<HttpEnv>): void {
  if (!existsSync(ROOT)) {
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
      const lasting = context.res.ok && context.req.param('file');
      context.header('Cache-Control', lasting ? 'max-age=31536000, immutable' : 'no-cache');
    },
    serveStatic({ root: ROOT }),
  );
}
