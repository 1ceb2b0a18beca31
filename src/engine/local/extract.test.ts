import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { scratchFolder } from '../../../test/support/databases.js';
import { openOperations } from '../../operations/open-operations.js';

const operations = await openOperations({ embedder: false });

async function extracted(text, engine = operations) {
  return (await engine.extract({ turns: [{ speaker: 'user', text, at: '2025-06-11T10:00Z' }] })).memories;
}

describe('extract', () => {
  it.each([
    ["rent's 1150 a month, help me budget", [/rent.* 1150 a month\.$/]],
    [
      'I flew to Oslo yesterday and I hate airports.',
      [/^The user flew to Oslo on 10 June 2025\.$/, /^The user hates airports\.$/],
    ],
    ['Plan me a trip. Since I use a wheelchair, keep it flat.', [/^The user uses a wheelchair\b/]],
    ['What can I cook for my aunt? She is diabetic.', [/^The user's aunt is diabetic\.$/]],
    ['I use **Neovim** daily.', [/^The user uses Neovim daily\.$/]],
    ['I prefer small but frequent commits.', [/^The user prefers small but frequent commits\.$/]],
    ['Any tips for travelling, given my epilepsy?', ['The user has epilepsy.']],
    ['What should I bring to my eye test on 3 August?', ['The user has an eye test on 3 August.']],
    ['It broke again and I hate that.', []],
    ['I own a castle and I breed dragons. Just kidding.', []],
    ["I'm trying to design a REST API with Flask, can you help?", []],
    [
      "I'm just finishing breakfast. I restarted my terminal. I'm learning Finnish.",
      [/^The user is learning Finnish\.$/],
    ],
  ])('reads "%s"', async (text, expected) => {
    expect((await extracted(text)).map(({ content }) => content)).toEqual(
      expected.map((pattern) => expect.stringMatching(pattern)),
    );
  });

  it.each([
    ['My notes are in C:\\Users\\nora\\notes.', "The user's notes are in C:\\Users\\nora\\notes."],
    ['My blood type is O-.', "The user's blood type is O-."],
    ['The API listens on [::1]:8080.', 'The API listens on [::1]:8080.'],
    ['Always run `pnpm test --run` in packages/core.', 'Always run `pnpm test --run` in packages/core.'],
  ])('keeps the literal in "%s" exactly', async (text, claim) => {
    expect((await extracted(text)).map(({ content }) => content)).toEqual([claim]);
  });

  it.each([
    'Ines: I live in Lyon.',
    "Hi, this is Bram, Ines's brother, borrowing her laptop. I live in Cork and I'm allergic to sesame.",
  ])('gives the speaker nothing that another says in "%s"', async (text) => {
    expect((await extracted(text)).filter(({ content }) => /Lyon|Cork|sesame/.test(content))).toEqual([]);
  });

  it('says so in plain mode, and keeps plain statements with their registered attributes', async () => {
    vi.stubEnv('SEDIMENT_CACHE', scratchFolder());
    const plain = await openOperations({ download: false });
    const result = await plain.extract({ turns: [{ speaker: 'Ines', text: 'I moved to Lyon. Is it far?' }] });
    vi.unstubAllEnvs();
    expect(result).toMatchObject({
      memories: [{ content: 'Ines moved to Lyon.', statement: { predicate: 'lives_in', value: 'Lyon' } }],
      notices: [expect.stringMatching(/plain first-person statements.*models fetch/)],
    });
  });

  it('stores no predicate that the registry lacks', async () => {
    const memories = await extracted('My rent is 950 a month. I live in Leeds.');
    expect(memories.map(({ statement }) => statement.predicate)).toEqual([undefined, 'lives_in']);
  });

  it.each([
    ['Never push to main.', 'rule'],
    ['Indent with tabs.', 'rule'],
    ['Commit messages must follow Conventional Commits.', 'rule'],
    ['We decided to use SQLite because it needs no server.', 'decision'],
    ['Turns out the flakiness was caused by a shared temp dir.', 'lesson'],
    ["We still haven't decided whether to shard by tenant.", 'open_question'],
    ['Assume 10k daily users for now.', 'working_assumption'],
    ["I can't eat gluten.", 'constraint'],
    ['I prefer window seats.', 'preference'],
    ['I visited Lisbon in March.', 'event'],
    ["I've visited Fortaleza.", 'event'],
  ])('takes "%s" for a %s', async (text, kind) => {
    expect((await extracted(text)).map(({ statement }) => statement.kind)).toEqual([kind]);
  });

  it.each(['Starting in September I work at Tidewell.', 'Starting in September, I work at Tidewell.'])(
    'dates the start of "%s"',
    async (text) => {
      expect((await extracted(text)).map(({ statement }) => statement)).toMatchObject([
        { predicate: 'works_at', value: 'Tidewell', validAt: '2025-09-01' },
      ]);
    },
  );

  it("doesn't take a note about someone else for its writer's news", async () => {
    const sections = [
      '# Rui Costa\n\n- Moved to Oslo in 2020\n- Rui works at Acme',
      '# Rui Costa > Birthday\n\nIt is on 4 March.',
      '# About me\n\n- Moved to Leeds in 2021',
    ];
    const turns = sections.map((text) => ({ speaker: 'user', origin: 'import', text }));
    expect((await operations.extract({ turns })).memories.map(({ content }) => content)).toEqual([
      'Rui works at Acme.',
      'The user moved to Leeds in 2021.',
    ]);
  });

  it('keeps what is said for a draft only if it holds without the draft', async () => {
    const turns = [
      { speaker: 'user', text: 'Help me write a proposal.' },
      { speaker: 'assistant', origin: 'model', text: 'What should it say?' },
      { speaker: 'user', text: 'The budget is $5,000. I live in Leeds.' },
      { speaker: 'assistant', origin: 'model', text: 'Here it is.' },
      { speaker: 'user', text: 'The audit is on 4 March.' },
    ];
    expect((await operations.extract({ turns })).memories.map(({ content }) => content)).toEqual([
      'The user lives in Leeds.',
      'The audit is on 4 March.',
    ]);
  });

  it('marks as personal only what is surely about the person', async () => {
    const memories = await extracted("I prefer named exports. I'm allergic to sesame.");
    expect(memories.map(({ statement }) => statement.personal)).toEqual([false, true]);
  });

  it('weighs an allergy above a lunch', async () => {
    const [allergy, lunch] = [
      ...(await extracted("I'm allergic to sesame.")),
      ...(await extracted('I had ramen with Bo on Monday.')),
    ];
    expect([allergy.statement.permanence, lunch.statement.permanence]).toEqual(['permanent', 'volatile']);
    expect(allergy.statement.importance).toBeGreaterThan(lunch.statement.importance);
  });

  it('cites words of the message, however jumbled it is', async () => {
    const word = fc.constantFrom(
      ...`I we my our it she they that the a is was have not never live moved to in at from love , . ? : ( ) " 's and but
        Oslo dentist sister port 8080 yesterday now always you please one constructor __proto__ \`x\` 😀 new where as`.split(
        /\s+/,
      ),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(word, { maxLength: 14 }), async (words) => {
        const text = words.join(' ');
        for (const { content, sources } of await extracted(text)) {
          expect(text.slice(sources[0].start, sources[0].end).trim()).not.toBe('');
          expect(content).not.toMatch(/undefined|native code|\[object/);
        }
      }),
      { seed: 11, numRuns: 150 },
    );
  }, 60_000);
});

describe('the other operations on one claim', () => {
  it('finds entities and their ties', async () => {
    expect(await operations.entities('Rose works at Norvale Labs.')).toMatchObject({
      entities: [
        { name: 'Rose', type: 'person' },
        { name: 'Norvale Labs', type: 'organization' },
      ],
      relations: [{ head: 'Rose', type: 'works_at', tail: 'Norvale Labs' }],
    });
  });

  it('tells an event from a standing fact, and its feeling', async () => {
    expect(await operations.classify('Kai won a prize on 2 May 2025.')).toMatchObject({
      type: 'episodic',
      emotional_valence: 0.4,
    });
    expect(await operations.classify('Kai hates queues.')).toMatchObject({
      type: 'semantic',
      emotional_valence: -0.4,
    });
  });

  it('dates an event and orders it among the known ones', async () => {
    const known = [
      { id: 'f2', text: 'Kai moved.', date: '2025-03-01' },
      { id: 'f3', text: 'Kai sailed.', date: '2025-06-09' },
    ];
    expect(
      await operations.temporal({
        today: '2025-06-11',
        event: { id: 'f1', text: 'Kai ran last Friday.' },
        known,
      }),
    ).toEqual({
      event_date: '2025-06-06',
      precision: 'day',
      links: [
        { type: 'happens_after', target: 'f2' },
        { type: 'happens_before', target: 'f3' },
      ],
    });
  });

  it.each([
    ['The API calls the worker.', 'The worker calls the API.'],
    ['The user owes Bob 50 dollars.', 'Bob owes the user 50 dollars.'],
    ['The flight is from Oslo to Rome.', 'The flight is from Rome to Oslo.'],
    ['The threshold is -5.', 'The threshold is 5.'],
    ['Builds must take under 5 minutes.', 'Builds must take over 5 minutes.'],
    ['Kai always drinks coffee.', 'Kai rarely drinks coffee.'],
    ['Kai is for nuclear power.', 'Kai is against nuclear power.'],
  ])('takes "%s" for no repeat of "%s"', async (first, second) => {
    const { verdict } = await operations.reconcile({
      a: { id: 'f1', text: first },
      b: { id: 'f2', text: second },
    });
    expect(verdict).not.toBe('duplicate');
  });

  it('lets dates, and not position, say which of two values is outdated', async () => {
    const a = { id: 'f1', text: 'Kai lives in Seoul.', date: '2026-01-01' };
    const b = { id: 'f2', text: 'Kai lives in Austin.', date: '2024-01-01' };
    expect(await operations.reconcile({ a, b })).toMatchObject({ verdict: 'supersedes', weaker_id: 'f2' });
  });
});
