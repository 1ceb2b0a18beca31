import fc from 'fast-check';
import { expect, it } from 'vitest';
import { seeded } from '../../../test/support/arbitrary-text.js';
import { inertJson } from './inert-text.js';

it('writes JSON that parses to the same text, and holds no control or reordering mark', () => {
  const unit = fc.constantFrom('\u202e', '\u2067', '\u009b', '\u001b', '\u007f', '\\', '"', '\r', 'é', '🙂');
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(JSON.parse(inertJson({ text }, 2))).toEqual({ text });
      expect(inertJson({ text })).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    }),
    seeded,
  );
});
