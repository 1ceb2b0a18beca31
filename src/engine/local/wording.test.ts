import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { asStatement } from './join-reply.js';
import { toClaim } from './wording.js';

const voice = { name: 'Ines', listener: 'the assistant', at: '2026-03-10T10:00Z' };

describe('words as a claim', () => {
  it.each([
    ['im allergic to nuts and i hate my job', 'Ines is allergic to nuts and they hate their job.'],
    ["I don't eat meat", 'Ines does not eat meat.'],
    ['I wake at 6, run 5k and then cycle to work', 'Ines wakes at 6, runs 5k and then cycles to work.'],
    ['I like to hike and swim', 'Ines likes to hike and swim.'],
    ['my wife and I are moving next month', "Ines's wife and Ines are moving in April 2026."],
    [
      'always cite sources when I ask you about law',
      'Always cite sources when Ines asks the assistant about law.',
    ],
    ['my motto is "I can, I will"', 'Ines\'s motto is "I can, I will".'],
    ['I help at the library and they gave me a key', 'Ines helps at the library and they gave Ines a key.'],
    ['my bike broke down yesterday', "Ines's bike broke down on 9 March 2026."],
    ['I finished "Kindred,"', 'Ines finished "Kindred".'],
    ['Mum has moved in with Grandad', "Ines's mum has moved in with Ines's grandad."],
    ["I'm a dad of two", 'Ines is a dad of two.'],
    ['my wife and I sold our flat', "Ines's wife and Ines sold their flat."],
    ['the audit is on 4 March', 'The audit is on 4 March.'],
    ["I'd never flown before", 'Ines had never flown before.'],
    ["I'd rather walk", 'Ines would rather walk.'],
    ["I'd like boiled eggs", 'Ines would like boiled eggs.'],
    ["I'd need a lift", 'Ines would need a lift.'],
    ["my certificate is from Let's Encrypt", "Ines's certificate is from Let's Encrypt."],
    ['I joined a gym that opens Monday to Friday', 'Ines joined a gym that opens Monday to Friday.'],
    ["I loved Omar's 2 March recital", "Ines loved Omar's 2 March 2026 recital."],
  ])('writes "%s"', (said, claim) => {
    expect(toClaim(said, voice).claim).toBe(claim);
  });

  it('takes "we" for a team only at work', () => {
    expect(toClaim("let's go with Postgres", { ...voice, atWork: true }).claim).toBe(
      "Ines's team decided to go with Postgres.",
    );
    expect(toClaim('we both love sushi', voice).claim).toBe('Ines loves sushi.');
  });

  it.each([
    ['I flew to Oslo last\u00a0week', 'Ines flew to Oslo in the week of 2 March 2026.', '2026-03-02'],
    ['I quit smoking 2 weeks ago', 'Ines quit smoking on 24 February 2026.', '2026-02-24'],
    ["I'm starting at Tidewell next Monday", 'Ines is starting at Tidewell on 16 March 2026.', '2026-03-16'],
    ['I booked a flight for next Friday', 'Ines booked a flight for 13 March 2026.', undefined],
    ['I booked a table on 14 March', 'Ines booked a table on 14 March.', undefined],
    ['I broke my wrist on 14 November', 'Ines broke their wrist on 14 November 2025.', '2025-11-14'],
  ])('dates "%s"', (said, claim, began) => {
    const wording = toClaim(said, voice);
    expect([wording.claim, wording.began?.first]).toEqual([claim, began]);
  });

  it('changes no character of a literal', () => {
    const part = fc.stringMatching(/^[a-z]{2,6}[0-9]$/);
    const literal = fc
      .tuple(
        fc.constantFrom(
          'C:\\#\\me\\#',
          '[::1]:80#',
          '#-',
          '~/my/#.#',
          '--#=#',
          '$#_#',
          '`I #`',
          '#@#.example',
        ),
        part,
      )
      .map(([shape, filling]) => shape.replaceAll('#', () => filling));
    fc.assert(
      fc.property(
        literal,
        (value) => toClaim(`my setting is ${value}`, voice).claim === `Ines's setting is ${value}.`,
      ),
      { seed: 3 },
    );
  });
});

describe('a short reply with its question', () => {
  it.each([
    ['Where are you based?', 'Tromsø', 'I am based in Tromsø'],
    ['And how many cats do you have?', 'three', 'I have three cats'],
    ['Do you smoke?', 'Nope', 'I do not smoke'],
    ['Do you take tea or coffee?', 'Yes', undefined],
    ['How long have you been married?', '5 years', undefined],
  ])('joins "%s" and "%s" only when that is surely right', (question, reply, statement) => {
    expect(asStatement(question, reply)).toBe(statement);
  });
});
