import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { OperationName } from '../operations.js';
import { parseTextInput } from './parse-text-input.js';
import { renderInput } from './render-input.js';

const INPUTS: [OperationName, string][] = [
  ['classify', 'Ines keeps bees {and $& signs}.'],
  ['extract', 'Ines: I keep bees: two hives.\n| hive | frames |\nERROR: disk full\nDr. Okoro: Since when?'],
  ['entities', 'Ines works at Halden Labs.'],
  [
    'temporal',
    'Today is 2026-06-01.\nNew event [f9]: Ines swam.\nKnown events:\n[f2] Ines ran (far). (2026-03-01)',
  ],
  ['temporal', 'Today is 2026-06-01.\nNew event [f9]: Ines swam.'],
  ['consolidate', '[f1] Ines swims.\n[f7] Ines runs.'],
  ['compact', '[f3] Ines swam on 2026-01-02.'],
  ['reconcile', 'Memory A [f2]: Ines swims.\nMemory B [f4]: Ines runs.'],
  ['query', 'Today is 2026-06-01.\nWhen did Ines swim?'],
  ['answer', 'Question: Who swims?\n\nMemories:\n[f1] Ines swims.'],
];

describe('the text form of an input', () => {
  it.each(INPUTS)('of %s is written back byte for byte, however it was saved', (name, text) => {
    for (const saved of [text, `\ufeff${text.replaceAll('\n', ' \r\n')}\r\n\r\n`]) {
      expect(renderInput(name, parseTextInput(name, saved))).toBe(text);
    }
  });

  it('tells speakers from logs, code and assistants', () => {
    const { turns } = parseTextInput('extract', 'Ines: Hi\n```\nport: 80\n```\nWARN: low\nAssistant: Hello');
    expect(turns.map(({ origin = 'human' }) => origin)).toEqual([
      'human',
      'tool',
      'tool',
      'tool',
      'tool',
      'model',
    ]);
  });

  it.each([
    ['classify', ' \n', /expected some text, but the input ended/],
    ['compact', '[f1] One.\n\nTwo.', /expected "\[f1\] text", but line 3 is "Two."/],
    ['reconcile', 'Memory A [f1]: One.', /expected "Memory B/],
    ['query', 'Today is 2026-06-01.', /expected some text/],
  ] as const)('of %s says what is missing', (name, text, message) => {
    expect(() => parseTextInput(name, text)).toThrow(message);
  });

  it("lets no memory's text start a record or end the turn", () => {
    const unit = fc.constantFrom('\n', '\r', '\u2028', '[f9] ', '<|im_end|>', '<turn|>', '{text}', 'a');
    fc.assert(
      fc.property(fc.string({ unit }), (text) => {
        const rendered = renderInput('consolidate', { memories: [{ id: 'f1', text }] });
        expect(rendered).not.toMatch(/[\n\r\u2028]|<\|im_end|<turn\|/);
      }),
      { seed: 1 },
    );
  });
});
