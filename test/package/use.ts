// Uses each door of the installed package, from a strict project. `.ci/package.sh` compiles and runs it.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { type Memory, openStore } from 'sediment-memory';
import * as aiSdk from 'sediment-memory/ai-sdk';
import { connect } from 'sediment-memory/client';
import * as operations from 'sediment-memory/operations';

const command = 'node_modules/.bin/sediment';
const on = ['--db', 'memory.db', '--subject', 'ada'];

const store = await openStore({ database: 'memory.db' });
const memory = store.subject('ada');
await memory.add('I live in Graz and I have a greyhound.');
assert.deepEqual((await memory.consolidate()).notices, []);
const memories: Memory[] = (await memory.list()).items;
assert.ok(memories.length > 0);
assert.match((await memory.recall('which dog breed?')).hits[0]?.text ?? '', /greyhound/);
await store.close();
assert.ok(Object.keys(aiSdk).length > 0 && Object.keys(operations).length > 0);

const asked = JSON.parse(
  execFileSync(command, [...on, '--json', 'ask', 'Where do I live?'], { encoding: 'utf8' }),
);
assert.deepEqual([asked.answer, asked.notices], ['Graz', []]);

const mcp = spawn(command, [...on, 'mcp']);
const replies = createInterface({ input: mcp.stdout })[Symbol.asyncIterator]();
async function call(id: number, method: string, params: object): Promise<string> {
  mcp.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
  return (await replies.next()).value;
}
await call(1, 'initialize', {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'check', version: '1' },
});
assert.match(await call(2, 'tools/call', { name: 'recall', arguments: { query: 'Graz' } }), /lives in Graz/);
mcp.stdin.end();
await once(mcp, 'exit');

const server = spawn(command, [...on, '--json', 'serve', '--port', '0']);
try {
  const [announcement] = await once(server.stdout, 'data');
  const url = /http:\/\/[\w.:]+/.exec(String(announcement))?.[0] ?? '';
  const page = await (await fetch(url)).text();
  const script = await fetch(new URL(/src="([^"]+\.js)"/.exec(page)?.[1] ?? 'none', url));
  assert.equal(script.status, 200);
  assert.equal((await connect({ url }).subject('ada').list()).items.length, memories.length);
} finally {
  server.kill();
}
console.log('The installed package works.');
