import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../../test/support/arbitrary-text.js';
import { readFile } from '../../../test/support/read-file.js';
import { splitSections } from './shared/split-sections.js';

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
        const sections = [...splitSections(lines)];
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
