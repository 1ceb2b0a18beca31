import type { HttpBindings } from '@hono/node-server';
import type { Context, Handler } from 'hono';
import type { Grant } from '../ledger/access/grant.js';
import type { Caller } from './guards/lane.js';

export interface HttpEnv {
  /** Absent when the app is called without a socket. */
  Bindings: Partial<HttpBindings>;
  Variables: {
    /** What the caller may do. Set for everything under `/v1`. */
    grant: Grant;
    keyId?: string;
  };
}

export type HttpContext = Context<HttpEnv>;

export type Route = [verb: string, path: string, handler: Handler<HttpEnv>];

/** Whose share of a lane a request takes. */
export function callerOf(context: HttpContext, subject = context.req.param('subject')): Caller {
  return { key: context.var.keyId, subject, signal: context.req.raw.signal };
}
