import type { HonoRequest, MiddlewareHandler } from 'hono';
import { findKey, KEY_PREFIX } from '../../ledger/access/access-keys.js';
import { type Access, covers, FULL_GRANT, type Grant } from '../../ledger/access/grant.js';
import { SedimentError } from '../../memory/errors.js';
import { internalsOf, type Store } from '../../store/open-store.js';
import type { SubjectOptions } from '../../store/schemas.js';
import type { SubjectMemory } from '../../store/subject-memory.js';
import type { HttpEnv } from '../http-context.js';
import type { ServerSettings } from '../server-options.js';
import { rateLimiter } from './rate-limit.js';

/** Sets the request's grant, and counts it against the caller's rate. A key that is sent always counts. */
export function authenticate(store: Store, settings: ServerSettings): MiddlewareHandler<HttpEnv> {
  const internals = internalsOf(store);
  const takeToken = rateLimiter(settings.rateLimit);

  return async (context, next) => {
    const header = credentialsOf(context.req);
    const secret = /^Bearer +(\S+)$/i.exec(header ?? '')?.[1];
    // Looked up each time, so that a revocation holds at once on every server.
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

/** OpenAI's clients insist on some key, so on their routes one that isn't ours counts as none. */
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

/** The way by which every route opens a subject, so that none can forget those that it also reads. */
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
