import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { findJson } from './json.js';

const schema = z.object({ notes: z.array(z.string()) });

describe('findJson', () => {
  it.each([
    ['prose and a fence', 'Sure! Here it is:\n```json\n{"notes": ["a"]}\n```\nAnything else?'],
    [
      'a think block with braces and a draft',
      '<think>maybe {"notes": ["b"]} or { this "</think>{"notes": ["a"]}',
    ],
    ['thinking whose opening tag was in the template', 'draft {"notes": ["b"]}</think>\n{"notes": ["a"]}'],
    ['an earlier attempt', '{"notes": ["b"]} No, wait: {"notes": ["a"]}'],
    ['an abandoned attempt', '{"notes": ["b Let me start again. {"notes": ["a"]}'],
    ['a later object of another shape', '{"notes": ["a"]} where {"x": 1} was ignored'],
    ['stray braces', 'Sets like {1, 2 and } aside: {"notes": ["a"]} {sic}'],
    ['a trailing comma and single quotes', "{notes: ['a',],}"],
  ])('finds the final value despite %s', (_case, reply) => {
    expect(findJson(reply, schema)).toEqual({ value: { notes: ['a'] } });
  });

  it('returns any strings unchanged, backticks, braces and tags included', () => {
    const awkward = fc.constantFrom('```', '}', '{"notes":[]}', '</think>', '<think>', '\\', '"', '\n', 'é');
    fc.assert(
      fc.property(fc.array(fc.string({ unit: awkward })), (notes) => {
        const reply = `Result:\n\`\`\`json\n${JSON.stringify({ notes })}\n\`\`\``;
        expect(findJson(reply, schema)).toEqual({ value: { notes } });
      }),
      { seed: 1 },
    );
  });

  it('never completes an object that was cut off, nor falls back on a draft', () => {
    const whole = JSON.stringify({ notes: ['first', 'second'] });
    for (let length = 2; length < whole.length; length++) {
      expect(findJson(`{"notes": []} Better: ${whole.slice(0, length)}`, schema)).toMatchObject({
        cutOff: true,
      });
    }
  });

  it.each([
    ['', 'is empty'],
    ['<think>{"notes": []}', 'is empty'],
    ['I have nothing to add.', 'holds no JSON'],
    ['{"notes": "none"}', 'wrong shape (notes:'],
    ['{"a":'.repeat(100_000), 'stops in the middle'],
  ])('says what is wrong with a reply that has no answer (%#)', (reply, problem) => {
    expect(findJson(reply, schema).problem).toContain(problem);
  });
});
