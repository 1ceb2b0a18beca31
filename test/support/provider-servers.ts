import { createHash } from 'node:crypto';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

// biome-ignore lint/suspicious/noExplicitAny: request bodies are inspected freely
export type Json = any;

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: Json;
}

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  body: unknown;
}

/** A server on loopback that lasts for one test and records what it is sent. */
export async function serve(answer: (request: Received, index: number) => Answer | Promise<Answer>) {
  const requests: Received[] = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const received = { path: request.url ?? '', headers: request.headers, body };
    const reply = await answer(received, requests.push(received) - 1);
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

export const failure = (status: number, message: string, code?: string): Answer => ({
  status,
  headers: { 'retry-after': '0' },
  body: { type: 'error', error: { type: code ?? 'error', message, code } },
});

export const chatCompletion = (message: object, finish = 'stop'): Answer => ({
  body: {
    choices: [{ index: 0, message: { role: 'assistant', ...message }, finish_reason: finish }],
    usage: { prompt_tokens: 120, completion_tokens: 30 },
  },
});

export const anthropicMessage = (content: object[], stop = 'end_turn'): Answer => ({
  body: { type: 'message', content, stop_reason: stop, usage: { input_tokens: 120, output_tokens: 30 } },
});

function* nodesOf(schema: Json): Generator<Json> {
  yield schema;
  const children = [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), schema.items];
  for (const child of children.filter(Boolean)) yield* nodesOf(child);
}

function schemaFault(schema: Json, banned: string[]): string | undefined {
  if (schema.type !== 'object') return 'the root must be an object';
  for (const node of nodesOf(schema)) {
    const keyword = banned.find((name) => name in node);
    if (keyword) return `${keyword} is not permitted`;
    if (!node.type && !node.anyOf) return 'every schema needs a type';
    if (node.type === 'object' && node.additionalProperties !== false)
      return 'additionalProperties must be false';
  }
  return undefined;
}

const optionalFields = (schema: Json) =>
  [...nodesOf(schema)].flatMap((node) =>
    Object.keys(node.properties ?? {}).filter((key) => !node.required?.includes(key)),
  );

const OPENAI_FIELDS = [
  'model',
  'messages',
  'max_completion_tokens',
  'response_format',
  'tools',
  'tool_choice',
];

/** Refuses what OpenAI documents that a reasoning model refuses, and otherwise answers. */
export const openAiRules =
  (answer: (request: Received) => Answer) =>
  (request: Received): Answer => {
    const { path, headers, body } = request;
    if (path !== '/v1/chat/completions') return failure(404, 'Unknown route');
    if (headers.authorization !== 'Bearer test-key') return failure(401, 'Incorrect API key');
    const unknown = Object.keys(body).find((field) => !OPENAI_FIELDS.includes(field));
    if (unknown) return failure(400, `Unsupported parameter: '${unknown}'`);
    if (body.response_format) {
      const { name, strict, schema } = body.response_format.json_schema;
      const fault =
        schemaFault(schema, [
          'allOf',
          'oneOf',
          'not',
          'if',
          'patternProperties',
          'uniqueItems',
          'prefixItems',
        ]) ?? optionalFields(schema).map((field) => `${field} must be required`)[0];
      if (fault || !name || !strict) return failure(400, `Invalid schema: ${fault}`);
    }
    return answer(request);
  };

/** Refuses what Anthropic documents that its newest models refuse, and otherwise answers. */
export const anthropicRules =
  (answer: (request: Received) => Answer) =>
  (request: Received): Answer => {
    const { path, headers, body } = request;
    if (path !== '/v1/messages') return failure(404, 'Unknown route');
    if (headers['x-api-key'] !== 'test-key') return failure(401, 'invalid x-api-key');
    if (!headers['anthropic-version'] || !body.max_tokens) return failure(400, 'A required field is missing');
    if (['temperature', 'top_p', 'top_k'].some((field) => field in body)) return failure(400, 'No sampling');
    if (body.messages.some(({ role }: Json) => role === 'system')) return failure(400, 'system is top-level');
    if (body.messages.at(-1).role !== 'user') return failure(400, 'No prefill');
    const schema = body.output_config?.format.schema;
    if (schema) {
      const unions = [...nodesOf(schema)].filter((node) => node.anyOf || Array.isArray(node.type));
      const fault = schemaFault(schema, ['minimum', 'maximum', 'minLength', 'maxLength', 'maxItems', '$ref']);
      if (fault || unions.length > 16 || optionalFields(schema).length > 24) {
        return failure(400, `Invalid schema: ${fault ?? 'too complex'}`);
      }
    }
    return answer(request);
  };

/** Claude with preserved thinking: it signs all that came before a thinking block, and refuses a change to that. */
export function thinkingClaude(reply: (request: Received, index: number) => Json[]) {
  return (request: Received, index: number): Answer => {
    const { system, tools, messages } = request.body;
    const signatureAt = (place: number) =>
      createHash('sha256')
        .update(JSON.stringify([system, tools, messages.slice(0, place)]))
        .digest('hex');
    const isBroken = messages.some(({ content }: Json, place: number) =>
      content.some(({ type, signature }: Json) => type === 'thinking' && signature !== signatureAt(place)),
    );
    if (isBroken) return failure(400, 'The block is bound to a different conversation');
    const thinking = { type: 'thinking', thinking: 'Hm.', signature: signatureAt(messages.length) };
    const blocks = reply(request, index);
    return anthropicMessage(
      [thinking, ...blocks],
      blocks.at(-1).type === 'tool_use' ? 'tool_use' : 'end_turn',
    );
  };
}
