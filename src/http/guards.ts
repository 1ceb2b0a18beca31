import type { HonoRequest, MiddlewareHandler } from 'hono';
import { LRUCache } from 'lru-cache';
import { type Access, covers, FULL_GRANT, findKey, type Grant, KEY_PREFIX } from '../ledger/access.js';
import { SedimentError } from '../memory/errors.js';
import { internalsOf, type Store } from '../store/open-store.js';
import type { SubjectOptions } from '../store/schemas.js';
import type { SubjectMemory } from '../store/subject-memory.js';
import { Refusal } from './failure.js';
import type { HttpEnv, ServerSettings } from './services.js';

/** Sets the request's grant, and applies the rate limit. A key that is sent is checked even if none is required. */
export function authenticate(store: Store, settings: ServerSettings): MiddlewareHandler<HttpEnv> {
  const internals = internalsOf(store);
  const takeToken = rateLimiter(settings.rateLimit);

  return async (context, next) => {
    const header = credentialsOf(context.req);
    const secret = /^Bearer +(\S+)$/i.exec(header ?? '')?.[1];
    // The key is not cached, so that a revocation takes effect at once on every server.
    const key = secret ? await internals.gate.run(() => findKey(internals, secret)) : undefined;
    takeToken(key?.id ?? context.env?.incoming?.socket.remoteAddress ?? '');
    if (!key && header !== undefined)
      throw new SedimentError('unauthorized', 'The key is unknown or revoked.');
    if (!key && settings.requireKey) {
      throw new SedimentError(
        'unauthorized',
        'This server needs a key, sent as "Authorization: Bearer KEY".',
      );
    }
    context.set('grant', key ?? FULL_GRANT);
    context.set('keyId', key?.id);
    await next();
  };
}

/** OpenAI's clients always send some key, so the proxy's routes ignore one that is not Sediment's. */
function credentialsOf(request: HonoRequest): string | undefined {
  const header = request.header('authorization');
  const isProxied = /^\/v1\/subjects\/[^/]+\/openai\//.test(request.path);
  return isProxied && !header?.includes(KEY_PREFIX) ? undefined : header;
}

export function authorize(grant: Grant, subject: string, access: Access): void {
  if (!covers(grant, subject)) throw new SedimentError('forbidden', "The key doesn't cover this subject.");
  if (access === 'write' && grant.access !== 'write')
    throw new SedimentError('forbidden', 'The key may only read.');
}

/** Opens a subject, if the key covers those in `alsoRead`. Every route uses this, so none can skip the check. */
export function openSubject(
  store: Store,
  grant: Grant,
  subject: string,
  options: SubjectOptions,
): SubjectMemory {
  const uncovered = options.alsoRead?.findIndex((other) => !covers(grant, other)) ?? -1;
  if (uncovered >= 0) throw new SedimentError('forbidden', `The key doesn't cover alsoRead[${uncovered}].`);
  return store.subject(subject, options);
}

const MINUTE_MS = 60_000;

/** A token bucket for each caller, with room for one minute's requests. Returns a function that takes one token. */
export function rateLimiter(perMinute: number, now = () => performance.now()): (caller: string) => void {
  const buckets = new LRUCache<string, { tokens: number; at: number }>({ max: 100_000 });
  return (caller) => {
    if (perMinute === 0) return;
    const at = now();
    const last = buckets.get(caller) ?? { tokens: perMinute, at };
    const tokens = Math.min(perMinute, last.tokens + ((at - last.at) * perMinute) / MINUTE_MS);
    if (tokens < 1) {
      const seconds = Math.ceil(((1 - tokens) * 60) / perMinute);
      throw new Refusal(
        'rate_limited',
        `Over ${perMinute} requests a minute. Try again in ${seconds} s.`,
        seconds,
      );
    }
    buckets.set(caller, { tokens: tokens - 1, at });
  };
}

const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i;
const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-real-ip'];

export function isLoopback(hostname: string): boolean {
  return LOOPBACK.test(hostname);
}

function hostOf(request: HonoRequest): { host: string; hostname: string } {
  const host = request.header('host') ?? new URL(request.url).host;
  return { host, hostname: host.replace(/:\d+$/, '') };
}

/**
 * Protects a server that needs no key from DNS rebinding, and from a reverse proxy that would expose the whole store.
 * It refuses a request whose host is not loopback, or that has a proxy's headers.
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
