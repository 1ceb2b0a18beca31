import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../../test/support/arbitrary-text.js';
import { readFile } from '../../../test/support/read-file.js';
import { outlineOf, splitSections } from '../text/sections.js';

const NOTE = `---
title: Allotment
tags: garden, 2026
created: 2026-04-02
---
---
permalink: allotment
---
# Allotment
The plot faces south.

## Beds
\`\`\`sh
# not a heading
\`\`\`
- [x] Dig bed two
- [decision] Grow beans up the fence #beans
- shared_with [[Rui]]

## 2026-05-10
Sowed carrots.
`;

test('sections keep their headings, lines and stated dates, and leave code out', async () => {
  const { format, entries } = await readFile(NOTE);
  expect(format).toBe('markdown');
  expect(entries.filter(({ memory }) => !memory)).toMatchObject([
    {
      text: '# Allotment\n\nThe plot faces south.',
      origin: 'import',
      at: { iso: '2026-04-02T00:00:00.000Z' },
      metadata: { heading: 'Allotment', lines: '10-10', tags: 'garden, 2026' },
    },
    { text: '# Allotment > Beds\n\n- [x] Dig bed two', metadata: { heading: 'Allotment > Beds' } },
    { text: '# Allotment > 2026-05-10\n\nSowed carrots.', at: { iso: '2026-05-10T00:00:00.000Z' } },
  ]);
});

test('observations and relations are ready-made memories', async () => {
  expect((await readFile(NOTE)).entries.filter(({ memory }) => memory)).toMatchObject([
    { text: 'Allotment: Grow beans up the fence', memory: { kind: 'decision', tags: ['decision', 'beans'] } },
    { text: 'Allotment shared with Rui', memory: { kind: 'relation', predicate: 'shared_with' } },
  ]);
});

test('a daily note is dated by its name, and broken front matter costs only itself', async () => {
  const { said, times, warnings } = await readFile('---\ntitle: [oops\n---\nCalled the vet.', {
    name: 'memory/2026-01-09.md',
  });
  expect([said, times, warnings.length]).toEqual([
    ['user: # 2026-01-09\n\nCalled the vet.'],
    ['2026-01-09T00:00:00.000Z'],
    1,
  ]);
});

test('every line of prose is in exactly one section, within its line range', () =>
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom('# A', '### B', '', '- item.', 'Prose.', `${'Long '.repeat(300)}.`), {
        maxLength: 30,
      }),
      (lines) => {
        const sections = [...splitSections(outlineOf(lines))];
        const prose = (some: string[]) => some.filter((line) => line.endsWith('.'));
        expect(sections.flatMap(({ text }) => prose(text.split('\n')))).toEqual(prose(lines));
        for (const { firstLine, lastLine, text } of sections) {
          expect(prose(lines.slice(firstLine - 1, lastLine))).toEqual(prose(text.split('\n')));
        }
      },
    ),
    seeded,
  ));

test.each([
  ['<private>', '</private>'],
  ['<sediment-memory>', '</sediment-memory>'],
])('a %s span hides every section and observation that it covers', async (open, close) => {
  const hidden = [
    '## Clinic',
    'The scan is on Monday.',
    '- [fact] The dose is 5 mg',
    '## Bank',
    'Overdrawn.',
  ];
  const { entries } = await readFile(
    ['# Week', 'Sow beans.', open, ...hidden, close, 'Fix the gate.'].join('\n'),
  );
  expect(entries).toMatchObject([
    { text: '# Week\n\nSow beans.\n\nFix the gate.', metadata: { heading: 'Week', lines: '2-10' } },
  ]);
});

test.each([
  '[[Home]] is up a level.',
  '[ ] Buy twine',
  '[20/03/2026, 09:15] Rui: hello',
  'name,text\nRui,hello',
])('a note may open with %j', async (text) => {
  expect(await readFile(text, { name: 'note.mdx' })).toMatchObject({
    format: 'markdown',
    entries: [{ text: `# note\n\n${text}` }],
  });
});

const textsOf = async (note: string, name = 'note.md') =>
  (await readFile(note, { name })).entries.map(({ text }) => text);

test("a later heading doesn't take the note's name, and a title doesn't hide it", async () => {
  expect(await textsOf('## Contact\n\nAt Fernhill.\n\n# Meetings\n\nMonday.', 'Ines Roca.md')).toEqual([
    '# Ines Roca > Contact\n\nAt Fernhill.',
    '# Ines Roca > Meetings\n\nMonday.',
  ]);
  expect(await textsOf('# Contact\nAt Fernhill.', 'Ines Roca.md')).toEqual([
    '# Ines Roca > Contact\n\nAt Fernhill.',
  ]);
  expect(await textsOf('# Ines Roca\nAt Fernhill.', 'ines-roca.md')).toEqual(['# Ines Roca\n\nAt Fernhill.']);
});

test('properties are searchable text', async () => {
  expect(await textsOf('---\nbirthday: 1988-04-02\nphones: ["+44 20", "+33 1"]\n---', 'Ines.md')).toEqual([
    '# Ines\n\n- birthday: 1988-04-02\n- phones: +44 20, +33 1',
  ]);
});

test('wrapped sentences are joined, and lines that stand alone are not', async () => {
  const note =
    '- Never force-push\n  unless Rui asks.\n- [fact] The dose\n  is 5 mg\n\nPhone: 123\nCity: Leeds\n\nWe meet in the\nOld Hall.';
  expect(await textsOf(note)).toEqual([
    '# note\n\n- Never force-push unless Rui asks.\n\nPhone: 123\nCity: Leeds\n\nWe meet in the Old Hall.',
    'note: The dose is 5 mg',
  ]);
});

test('code is left out and counted wherever it is nested, and a sentence above a rule is no title', async () => {
  const { entries, reasons } = await readFile('- ```sh\n  # rm\n  ```\n\nKept.\n---\n\nPlans\n=====\nSow.', {
    name: 'note.md',
  });
  expect(entries.map(({ text }) => text)).toEqual(['# note\n\nKept.', '# note > Plans\n\nSow.']);
  expect(reasons).toEqual({ 'code or comment': 1 });
});

test('"I" in a note is its author, unless that is the user', async () => {
  const writer = async (me?: string) =>
    (await readFile('---\nauthor: Hal\n---\nI am 71.', { me })).entries.at(-1)?.name;
  expect([await writer(), await writer('hal')]).toEqual(['Hal', undefined]);
});
