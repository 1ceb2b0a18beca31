import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seeded, spokenText } from '../../../test/support/arbitrary-text.js';
import { cleanText } from './clean-text.js';
import { wrapRecalled } from './recalled-marker.js';

const random = 'Zq81xV0pLm27RtYw54Kd';

describe('cleanText', () => {
  it.each([
    `my key is sk-proj-${random}`,
    `curl -H "Authorization: Bearer ${random}"`,
    `postgres://app:${random}@db/main`,
    `DB_PASSWORD="${random}"`,
    `the wifi password is ${random}.`,
    `{"api_key": "${random}"}`,
    `-----BEGIN RSA PRIVATE KEY-----\n${random}`,
    `a <private>b <private>c</private> ${random}</private>`,
    `never closed <PRIVATE>${random}`,
  ])('removes the secret from %j', (text) => {
    expect(cleanText(text)).not.toContain(random);
  });

  it.each([
    'The token budget is 2000.',
    'Set API_KEY=$OPENAI_KEY before you start.',
    'My password manager is Bitwarden.',
    'The secret is patience.',
    'Credentials: ~/.aws/credentials',
    'Use the task-runner-configuration page.',
  ])('leaves %j as it is', (text) => {
    expect(cleanText(text)).toBe(text);
  });

  it('removes a recalled block whatever it holds', () => {
    const inside = fc.array(fc.oneof(spokenText, fc.constantFrom('</sediment-memory>', '<sediment-memory>')));
    fc.assert(
      fc.property(inside, (pieces) => {
        expect(cleanText(`before${wrapRecalled(pieces.join('\n'))} after`)).toBe('before after');
      }),
      seeded,
    );
  });

  it('gives text that both databases can store', () => {
    const units = fc
      .array(fc.constantFrom('\0', '\ud83d', '\ude00', 'a', '🙂'))
      .map((pieces) => pieces.join(''));
    fc.assert(
      fc.property(units, (text) => cleanText(text).isWellFormed() && !cleanText(text).includes('\0')),
      seeded,
    );
  });
});
