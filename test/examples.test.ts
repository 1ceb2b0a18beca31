import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { chatCompletion, serve } from './support/provider-servers.js';
import { testServer } from './support/servers.js';
import { typeErrors } from './support/type-errors.js';

const cwd = new URL('..', import.meta.url);
const run = async (program, args, env = {}) =>
  (await promisify(execFile)(program, args, { cwd, env: { ...process.env, CHAT_URL: '', ...env } })).stdout;
const runExample = (name, env) => run(process.execPath, ['--import', 'tsx', `examples/${name}`], env);

async function serverVariables() {
  const { url, key } = await testServer({ requireKey: true });
  return { SEDIMENT_URL: url, SEDIMENT_KEY: key, no_proxy: '127.0.0.1' };
}

it.each([
  [6, 'examples'],
  [7, 'test/ai-sdk'],
])('the examples type-check against the built package and AI SDK %d', async (_version, project) => {
  expect(await typeErrors(project)).toBe('');
});

it.each([
  ['library.ts', /Now: .*Austin.*\n2026-03-01: .*Seoul/],
  ['ai-sdk.ts', /peanuts.*Suggest a snack/s],
  ['changes.ts', /created: .*Seoul.*\ncreated: .*Austin.*\nsuperseded: .*Seoul/],
  ['profile.ts', /home: Seoul.*allergies: (?=[^\n]*peanuts)[^\n]*latex.*car: unknown.*home: Austin/s],
  ['filters.ts', /^Urgent: [^\n]*refund[^,]*\nRules: [^\n]*economy[^,]*\nuser: .*\nassistant: /],
  ['documents.ts', /150 euros.*Hotels.*removed 1.*180 euros.*travel: 2 sections/s],
  ['team.ts', /^team: .*Tuesdays.*- \[ada\] .*Tuesday/s],
  ['delete-user.ts', /^Deleted 1 here and 1 in team\.\nSubjects: team\nThe team keeps: [^,]*Tuesdays\.\n$/],
  ['from-mem0.ts', /Found: .*window.*\nHistory: .*aisle.* ← .*window/],
])('%s runs', async (name, output) => {
  expect(await runExample(name)).toMatch(output);
});

it('client.ts runs', async () => {
  expect(await runExample('client.ts', await serverVariables())).toMatch(/Answer: .*peanuts.*not_found/s);
});

it('openai.ts runs', async () => {
  const upstream = await serve(({ body }) => chatCompletion({ content: body.messages[0].content }));
  const { url } = await testServer({ upstream: upstream.url });
  expect(await runExample('openai.ts', { SEDIMENT_URL: url })).toMatch(/recalled.*peanuts.*Suggest a snack/s);
});
