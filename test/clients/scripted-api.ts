import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';

const named = (events) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
const unnamed = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');

function anthropic({ text, call }, id) {
  const usage = { input_tokens: 100, output_tokens: 10 };
  const [content_block, delta] = call
    ? [
        { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text },
      ];
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [] };
  return named([
    { type: 'message_start', message: { ...message, usage } },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ]);
}

function responses({ text, call }, id) {
  const { name, namespace, input } = call ?? {};
  const item = call
    ? { type: 'function_call', call_id: `call_${id}`, name, namespace, arguments: JSON.stringify(input) }
    : { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] };
  const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
  return named([
    { type: 'response.created', response: { id: `resp_${id}` } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: `resp_${id}`, usage } },
  ]);
}

function gemini({ text, call }) {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text };
  return unnamed([{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }]);
}

function chatCompletions({ text, call }, id) {
  const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const delta = call
    ? { tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: called }] }
    : { content: text };
  const choice = { index: 0, delta, finish_reason: call ? 'tool_calls' : 'stop' };
  return `${unnamed([{ id: `chat_${id}`, choices: [choice] }])}data: [DONE]\n\n`;
}

const PROTOCOLS = {
  '/v1/messages': anthropic,
  '/v1/responses': responses,
  ':streamGenerateContent': gemini,
  '/v1/chat/completions': chatCompletions,
};

/**
 * The streaming APIs of the four clients' makers, on loopback. `script` is given each request's body, and answers
 * with `{ text }`, `{ call: { name, input } }` or `{ status, message }`.
 */
export async function scriptedApi() {
  const api = { url: '', requests: [], script: (_body) => ({ text: 'Noted.' }), close: () => {} };
  const server = createServer(async (request, response) => {
    const sent = await readText(request);
    const [path] = request.url.split('?');
    const render = Object.entries(PROTOCOLS).find(([ending]) => path.endsWith(ending))?.[1];
    if (!render || request.method !== 'POST') return response.writeHead(404).end();
    const body = JSON.parse(sent);
    const id = api.requests.push(body);
    const reply = api.script(body);
    if (reply.status) {
      const error = { type: 'error', error: { type: 'scripted', message: reply.message } };
      return response.writeHead(reply.status, { 'x-should-retry': 'false' }).end(JSON.stringify(error));
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(render(reply, id));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  api.url = `http://127.0.0.1:${server.address().port}`;
  api.close = () => server.close().closeAllConnections();
  return api;
}
