import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { requireKey, resolveEndpoint } from './endpoint.js';

beforeEach(() => {
  for (const name of ['OPENAI_API_KEY', 'OPENAI_BASE_URL', 'OLLAMA_HOST']) vi.stubEnv(name, '');
});
afterEach(() => vi.unstubAllEnvs());

describe('resolveEndpoint', () => {
  it.each([
    ['ollama:qwen3:8b', 'gpu.example', 'http://gpu.example:11434'],
    ['ollama:qwen3:8b', ':11500', 'http://127.0.0.1:11500'],
    ['ollama:qwen3:8b', '::', 'http://[::]:11434'],
    ['ollama:qwen3:8b', '[::1]', 'http://[::1]:11434'],
    ['ollama:qwen3:8b', 'https://gpu.example/v1/', 'https://gpu.example'],
    ['openai-compatible:local', 'http://gpu.example:8080', 'http://gpu.example:8080/v1'],
    ['openai-compatible:local', 'https://gpu.example/api/v3/chat/completions', 'https://gpu.example/api/v3'],
  ])('reads the address of %s written as %s', (name, url, expected) => {
    expect(resolveEndpoint('model', name, { url })).toMatchObject({
      url: expected,
      model: name.slice(name.indexOf(':') + 1),
    });
  });

  it.each([
    ['gpt-5', undefined, /not provider:name/],
    ['openai:', undefined, /not provider:name/],
    ['openai-compatible:local', undefined, /SEDIMENT_MODEL_URL/],
    ['openai:gpt-5', 'ftp://gpu.example', /http or https/],
    ['openai:gpt-5', 'https://me:secret@gpu.example', /no password/],
  ])('refuses %s at %s', (name, url, message) => {
    expect(() => resolveEndpoint('model', name, { url })).toThrow(message);
  });

  it.each(['https://gateway.example/claude', 'https://gateway.example/claude/v1/'])(
    "reads ANTHROPIC_BASE_URL=%s as Anthropic's clients do, and as it is with /v1",
    (address) => {
      vi.stubEnv('ANTHROPIC_BASE_URL', address);
      expect(resolveEndpoint('model', 'anthropic:claude', {}).url).toBe('https://gateway.example/claude/v1');
    },
  );

  it("never gives OpenAI's key to another provider", () => {
    vi.stubEnv('OPENAI_API_KEY', 'test-key\n');
    expect(resolveEndpoint('model', 'openai:gpt-5', {}).key).toBe('test-key');
    expect(resolveEndpoint('model', 'openai-compatible:x', { url: 'gpu.example' }).key).toBeUndefined();
  });

  it('names the variable to set when a key is missing', () => {
    expect(() => requireKey(resolveEndpoint('model', 'openai:gpt-5', {}))).toThrow(/Set OPENAI_API_KEY/);
  });
});
