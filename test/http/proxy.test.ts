import { once } from 'node:events';
import { createServer } from 'node:http';
import { ChatOpenAI } from '@langchain/openai';
import OpenAI from 'openai';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { internalsOf } from '../../src/store/open-store.js';
import { databases } from '../support/databases.js';
import { chatCompletion, failure, serve } from '../support/provider-servers.js';
import { testServer } from '../support/servers.js';
import { say } from '../support/stores.js';

const user = (content) => ({ role: 'user', content });
const event = (delta, finish = null) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: finish }] })}\n\n`;
const events = (...texts) => ({ headers: { 'content-type': 'text/event-stream' }, body: texts.join('') });
const QUERY = { timeoutMs: '60000' };

async function proxyTo(upstream, options = {}, storeOptions = {}) {
  const server = await testServer({ upstream, ...options }, storeOptions);
  const baseURL = `${server.url}/v1/subjects/maya/openai`;
  const openai = new OpenAI({
    baseURL,
    apiKey: server.key ?? 'sk-theirs',
    maxRetries: 0,
    defaultQuery: QUERY,
  });
  const { database } = internalsOf(server.store).storage;
  return {
    ...server,
    baseURL,
    openai,
    memory: server.store.subject('maya'),
    chat: (messages, more = {}, request = {}) =>
      openai.chat.completions.create({ model: 'm', messages, ...more }, request),
    stored: async () =>
      (await database.selectFrom('episodes').select('text').orderBy('id').execute()).map(({ text }) => text),
  };
}

async function proxied(answer, options = {}, storeOptions = {}) {
  const { url, requests } = await serve(answer);
  return { ...(await proxyTo(url, options, storeOptions)), requests };
}

/** An upstream whose handler has the socket to itself. */
async function rawUpstream(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

describe.each(databases)('the chat proxy on $name', ({ create }) => {
  it.each([{}, { conversation: 'trip' }])('keeps each turn once, given %o', async (query) => {
    const call = { id: 'c', type: 'function', function: { name: 'weather', arguments: '{}' } };
    const script = [
      chatCompletion({ content: 'Noted.' }),
      failure(500, 'Try again.'),
      chatCompletion({ content: 'Let me look.', tool_calls: [call] }, 'tool_calls'),
      chatCompletion({ content: 'Sunny.' }),
    ];
    const { chat, requests, stored } = await proxied(
      (_, index) => script[index],
      {},
      { database: await create() },
    );
    const messages = [{ role: 'system', content: 'Be brief.' }];
    for (const next of [
      user('I live in Porto.'),
      user('How is the weather in Porto?'),
      { role: 'tool', tool_call_id: 'c', content: '24 degrees' },
    ]) {
      messages.push(next);
      messages.push((await chat(messages, {}, { query, maxRetries: 1 })).choices[0].message);
    }
    expect(await stored()).toEqual([
      'I live in Porto.',
      'Noted.',
      'How is the weather in Porto?',
      'Let me look.',
      'Sunny.',
    ]);
    expect(requests[3].body.messages[3].content).toMatch(/I live in Porto.*How is the weather in Porto\?$/s);
    expect(requests[3].body.messages.slice(0, 4)).toEqual(requests[2].body.messages);
    expect(requests[3].body.messages.slice(4)).toEqual(messages.slice(4, 6));
  });

  it.each([
    ['an erasure', 'maya', (store) => store.subject('maya').erase({ conversation: 'pets' })],
    ['the deletion of a subject that it also reads', 'team', (store) => store.deleteSubject('team')],
  ])("drops a tool loop's context after %s", async (_, owner, erase) => {
    const reply = () => chatCompletion({ content: '' });
    const { chat, requests, store } = await proxied(reply, {}, { database: await create() });
    await store.subject(owner).add('The dog is called Pretzel.', { conversation: 'pets' });
    const loop = [user('What is the dog called?'), { role: 'tool', tool_call_id: 'c', content: 'Nothing.' }];
    const request = { query: { alsoRead: 'team' } };
    await chat(loop.slice(0, 1), {}, request);
    await chat(loop, {}, request);
    await erase(store);
    await chat(loop, {}, request);
    const prompts = requests.map(({ body }) => body.messages[0].content);
    expect(prompts[1]).toBe(prompts[0]);
    expect(prompts.map((prompt) => prompt.includes('Pretzel'))).toEqual([true, true, false]);
  });
});

describe('the chat proxy', () => {
  it("drops a tool loop's context when only an insight is erased", async () => {
    const { chat, requests, memory } = await proxied(() => chatCompletion({ content: '' }));
    for (const food of ['soy', 'mustard']) await say(memory, `I'm allergic to ${food}.`);
    await memory.upkeep();
    const [{ id, claim }] = (await memory.list({ kinds: ['insight'] })).items;
    const loop = [user('What am I allergic to?'), { role: 'tool', tool_call_id: 'c', content: 'Nothing.' }];
    const request = { query: { capture: false } };
    await chat(loop, {}, request);
    await memory.erase({ memoryId: id });
    await chat(loop, {}, request);
    expect(requests.map(({ body }) => body.messages[0].content.includes(`${claim} (`))).toEqual([
      true,
      false,
    ]);
  });

  it("leaves private words out of a turn's id", async () => {
    const ids = [];
    for (const pin of ['1234', '987654']) {
      const { chat, memory } = await proxied(() => chatCompletion({ content: 'Noted.' }));
      await chat([user(`My PIN is <private>${pin}</private>.`)]);
      ids.push((await memory.messages()).items.map(({ externalId }) => externalId));
    }
    expect(ids[0]).toEqual([expect.any(String), expect.any(String)]);
    expect(ids[1]).toEqual(ids[0]);
  });

  it('changes nothing in a request but the head of the latest message', async () => {
    const bodies = [];
    const { baseURL, memory } = await proxyTo(
      await rawUpstream(async (request, response) => {
        bodies.push(Buffer.concat(await request.toArray()).toString());
        response.end('not even JSON');
      }),
    );
    await memory.remember('The dog is called Pretzel.');
    const parts =
      '{"type":"text","text":"Is this the dog?"}, {"type":"image_url","image_url":{"url":"data:,"}}';
    const body = `{"seed": 9007199254740993, "x": 1.0, "messages": [{"role":"user","content":[${parts}]}]}`;
    const response = await fetch(`${baseURL}/chat/completions?timeoutMs=60000`, { method: 'POST', body });
    expect(await response.text()).toBe('not even JSON');
    expect(response.headers.get('sediment-memory')).toBe('recalled');
    expect(bodies[0]).toContain('Pretzel');
    expect(bodies[0].replace(/\{"type":"text","text":"<sediment-memory>.*?"\},/, '')).toBe(body);
  });

  it('streams each piece as it comes, and hangs up on the upstream when the caller leaves', async () => {
    let closed: Promise<unknown> | undefined;
    const { chat, stored } = await proxyTo(
      await rawUpstream((_, response) => {
        closed = once(response, 'close');
        response
          .writeHead(200, { 'content-type': 'text/event-stream' })
          .write(event({ content: 'The tram' }));
      }),
    );
    let first = '';
    for await (const chunk of await chat([user('Book the tram.')], { stream: true })) {
      first = chunk.choices[0].delta.content;
      break;
    }
    expect(first).toBe('The tram');
    await closed;
    await vi.waitFor(async () => expect(await stored()).toEqual(['Book the tram.']), 30_000);
  });

  it('keeps no half reply from a stream that ends in an error', async () => {
    const { openai, stored } = await proxied(() =>
      events(
        event({ content: 'The tram' }),
        'data: {"error":{"message":"Overloaded"}}\n\n',
        'data: [DONE]\n\n',
      ),
    );
    const stream = openai.chat.completions.stream({ model: 'm', messages: [user('Book the tram.')] });
    await expect(stream.finalContent()).rejects.toThrow('Overloaded');
    expect(await stored()).toEqual(['Book the tram.']);
  });

  it('gives LangChain memory, streamed or not', async () => {
    const reply = [{ role: 'assistant', reasoning: 'Hm.' }, { content: 'Try ' }, { content: 'crêpes.' }];
    const { baseURL, requests, stored } = await proxied(({ body }) =>
      body.stream
        ? events(...reply.map((delta) => event(delta)), event({}, 'stop'), 'data: [DONE]\n\n')
        : chatCompletion({ content: 'Noted.' }),
    );
    const model = new ChatOpenAI({
      model: 'm',
      apiKey: 'none',
      configuration: { baseURL, defaultQuery: QUERY },
    });
    await model.invoke('No snack of mine may have peanuts.');
    let text = '';
    for await (const chunk of await model.stream('Suggest a snack.')) text += chunk.content;
    expect(text).toBe('Try crêpes.');
    expect(requests[1].body.messages[0].content).toContain('peanuts');
    expect((await stored()).slice(2)).toEqual(['Suggest a snack.', 'Try crêpes.']);
  });

  it("passes on the upstream's errors, and its judgement of a request", async () => {
    const { chat, requests } = await proxied(() => failure(429, 'Slow down.', 'rate_limit_exceeded'));
    const error = await chat('no list').catch((thrown) => thrown);
    expect(error).toMatchObject({ status: 429, code: 'rate_limit_exceeded', message: '429 Slow down.' });
    expect(error.headers.get('retry-after')).toBe('0');
    expect(requests[0].body).toEqual({ model: 'm', messages: 'no list' });
  });

  it("sends the operator's key and never ours, to the operator's address alone", async () => {
    const other = await serve(() => chatCompletion({ content: 'Elsewhere.' }));
    const { chat, openai, requests, key } = await proxied(
      ({ path }) =>
        path === '/v1/embeddings'
          ? { body: { data: [] } }
          : { status: 307, headers: { location: other.url }, body: '' },
      { requireKey: true, upstreamKey: 'operators' },
    );
    const headers = { 'x-api-key': key, cookie: key, 'x-gateway-host': other.url };
    await expect(chat([user('Hi')], {}, { headers })).rejects.toMatchObject({ code: 'model_unavailable' });
    await expect(chat([user('Hi')], {}, { query: { upstream: other.url } })).rejects.toMatchObject({
      status: 400,
    });
    await openai.embeddings.create({ model: 'm', input: 'Hi' });
    await expect(openai.files.list()).rejects.toMatchObject({ status: 404 });
    expect(requests.map(({ headers }) => headers.authorization)).toEqual([
      'Bearer operators',
      'Bearer operators',
    ]);
    expect(JSON.stringify(requests)).not.toMatch(/sediment_|x-gateway/);
    expect(other.requests).toEqual([]);
  });

  it('needs a key for the subject, and one that writes unless it only reads', async () => {
    const { chat, newKey, stored } = await proxied(() => chatCompletion({ content: 'Hello.' }), {
      requireKey: true,
    });
    const statusWith = (secret, query = {}) =>
      chat([user('Hi')], {}, { query, headers: { authorization: `Bearer ${secret}` } }).then(
        () => 200,
        ({ status }) => status,
      );
    const reader = (await newKey({ access: 'read' })).secret;
    expect(await statusWith('sk-theirs')).toBe(401);
    expect(await statusWith((await newKey({ subjects: ['noor'] })).secret)).toBe(403);
    expect(await statusWith(reader)).toBe(403);
    expect(await statusWith(reader, { capture: false })).toBe(200);
    expect(await stored()).toEqual([]);
  });

  it('replies without memory when that fails, and says so', async () => {
    const { chat, store, events } = await proxied(() => chatCompletion({ content: 'Hello.' }));
    await store.close();
    const { data, response } = await chat([user('Hi')]).withResponse();
    expect(data.choices[0].message.content).toBe('Hello.');
    expect(response.headers.get('sediment-memory')).toBe('failed');
    expect(events.flatMap(({ step }) => step ?? [])).toEqual(['context', 'capture']);
  });

  it('says what is missing or wrong in its setup', async () => {
    await expect((await proxyTo(undefined)).chat([user('Hi')])).rejects.toThrow('--upstream');
    for (const upstream of ['localhost:11434', 'http://me:secret@127.0.0.1/v1'])
      await expect(testServer({ upstream })).rejects.toThrow('options.upstream: must be an http');
  });
});

const { SEDIMENT_TEST_OLLAMA } = process.env;

it.skipIf(!SEDIMENT_TEST_OLLAMA)('stands before a real Ollama', { timeout: 180_000 }, async () => {
  const { openai, baseURL, stored } = await proxyTo(SEDIMENT_TEST_OLLAMA);
  const short = { model: 'smollm2', max_tokens: 6, temperature: 0 };
  expect((await openai.models.list()).data.map(({ id }) => id)).toContain('smollm2:latest');

  const first = await openai.chat.completions.create({
    ...short,
    messages: [user('My dog is called Pretzel.')],
  });
  const model = new ChatOpenAI({
    ...short,
    maxTokens: 6,
    apiKey: 'none',
    configuration: { baseURL, defaultQuery: QUERY },
  });
  let second = { content: '', tokensIn: 0 };
  for await (const { content, usage_metadata: usage } of await model.stream('Name my dog.'))
    second = { content: second.content + content, tokensIn: usage?.input_tokens ?? second.tokensIn };

  expect(second.tokensIn).toBeGreaterThan(first.usage.prompt_tokens + 10);
  expect((await stored()).map((text) => text.trim())).toEqual(
    ['My dog is called Pretzel.', first.choices[0].message.content, 'Name my dog.', second.content].map(
      (text) => text.trim(),
    ),
  );
  await expect(
    openai.chat.completions.create({ model: 'absent', messages: [user('Hi')] }),
  ).rejects.toMatchObject({ status: 404 });
});
