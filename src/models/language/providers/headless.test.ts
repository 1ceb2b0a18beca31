import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { scratchFolder } from '../../../../test/support/databases.js';
import { openLanguageModel } from '../open-language-model.js';

// What the real clients do is in test/clients. These are their faults, from a stand-in.

afterEach(() => vi.unstubAllEnvs());

function ask(script, { model = 'claude-code:haiku', ...options } = {}) {
  const folder = scratchFolder();
  if (script) writeFileSync(join(folder, 'claude'), `#!${process.execPath}\n${script}`, { mode: 0o755 });
  vi.stubEnv('PATH', folder);
  const schema = z.object({ city: z.string() });
  return openLanguageModel(model, options)().json({
    purpose: 'test',
    system: 'Read.',
    user: 'Leeds',
    schema,
  });
}

const result = (fields) => ({ type: 'result', subtype: 'success', is_error: false, ...fields });
const prints = (value) => `console.log('A notice.'); console.log(${JSON.stringify(JSON.stringify(value))});`;

it('finds the reply among notices and messages', async () => {
  const messages = [{ type: 'system' }, result({ structured_output: { city: 'Leeds' } })];
  expect(await ask(prints(messages))).toEqual({ city: 'Leeds' });
});

it.each([
  ['', 'model_denied', /`claude` on the PATH/],
  [prints(result({ is_error: true, result: 'Not logged in · Please run /login' })), 'model_denied', /login/],
  [prints(result({ is_error: true, result: "You've hit your weekly limit" })), 'model_denied', /your plan/],
  [prints(result({ is_error: true, result: 'Prompt is too long' })), 'model_truncated', /more than/],
  [prints(result({ result: 'Sorry.' })), 'model_output', /no JSON/],
  ['console.error("error: unknown option"); process.exit(1);', 'model_unavailable', /unknown option/],
])('names the cause of a failure (%#)', async (script, code, message) => {
  await expect(ask(script)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

it('gives up on a client that never answers', async () => {
  await expect(ask('setInterval(() => {}, 1000);', { modelTimeoutMs: 200 })).rejects.toThrow(/timed out/);
});

it('lists the clients among the providers, and wants a model', () => {
  expect(() => ask('', { model: 'claude:haiku' })).toThrow(/claude-code, codex/);
  expect(() => ask('', { model: 'codex:' })).toThrow(/name a model/);
});
