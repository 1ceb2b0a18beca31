import type { Handler } from 'hono';
import { z } from 'zod';
import type { McpOptions } from '../mcp/server.js';
import { codeOf } from '../memory/errors.js';
import { internalsOf } from '../store/open-store.js';
import { agentOptionsSchema } from '../store/schemas.js';
import { describeForLog } from './failure.js';
import { authorize, openSubject } from './guards.js';
import { queryParser } from './protocol.js';
import { readJson } from './read-body.js';
import { callerOf, type HttpContext, type HttpEnv, type Services } from './services.js';

export const MCP_PATHS = ['/mcp', '/v1/subjects/:subject/mcp'];

const parseQuery = queryParser(
  agentOptionsSchema.extend({
    sharePersonal: z.boolean().default(true),
    stagingTools: z.boolean().optional(),
  }),
);

/** MCP over streamable HTTP. It keeps no session, so any server can answer any request. */
export function mcpRoute(services: Services): Handler<HttpEnv> {
  const { store, settings, lanes, log } = services;
  return async (context) => {
    const { grant, requestId } = context.var;
    const request = context.req.raw;
    const subject = subjectOf(context, settings.subject);
    authorize(grant, subject, 'read');
    const { stagingTools, ...binding } = parseQuery(request.url);

    const around: McpOptions['around'] = async ({ writes }, run) => {
      try {
        const result = await lanes.quick.run(callerOf(context, subject), run);
        if (writes) services.onWrite();
        return result;
      } catch (error) {
        if (codeOf(error) === 'internal') log({ event: 'failure', id: requestId, ...describeForLog(error) });
        throw error;
      }
    };
    const options: McpOptions = {
      memory: openSubject(store, grant, subject, binding),
      readOnly: grant.access !== 'write',
      language: internalsOf(store).workspace(subject).settings.language,
      stagingTools,
      around,
    };
    const parsedBody = request.method === 'POST' ? await readJson(context, settings.maxBodyMib) : undefined;
    const [{ createMcpHandler }, { createMcpServer }] = await Promise.all([
      import('@modelcontextprotocol/server'),
      import('../mcp/server.js'),
    ]);
    // Nothing is ever pushed to a client, so none may hold a stream open to listen.
    return createMcpHandler(() => createMcpServer(options), { maxSubscriptions: 0 }).fetch(request, {
      parsedBody,
    });
  };
}

/** The subject in the path, or else the key's if it covers only one, or else the server's default. */
function subjectOf(context: HttpContext, fallback: string): string {
  const { subjects, prefixes } = context.var.grant;
  const keysOwn = subjects.length === 1 && prefixes.length === 0 ? subjects[0] : undefined;
  return context.req.param('subject') ?? keysOwn ?? fallback;
}
