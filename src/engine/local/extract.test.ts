import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { openOperations } from '../../operations/open-operations.js';

const operations = await openOperations({ embedder: false });

async function extracted(text, engine = operations) {
  return (await engine.extract({ turns: [{ speaker: 'user', text, at: '2025-06-11T10:00Z' }] })).memories;
}

describe('extract', () => {
  it.each([
    ['been a nurse for 15 yrs', ['The user has been a nurse for 15 years.']],
    ["rent's 1150 a month, help me budget", ["The user's rent is 1150 a month."]],
    [
      'I flew to Oslo yesterday and I hate airports.',
      ['The user flew to Oslo on 10 June 2025.', 'The user hates airports.'],
    ],
    ['What should I ask Dr Vos (my dentist)?', ["The user's dentist is called Dr Vos."]],
    ["Tag Yevgenia, she's the release manager.", ['Yevgenia is the release manager.']],
    ['Plan me a trip. Since I use a wheelchair, keep it flat.', ['The user uses a wheelchair.']],
    ['Always run `pnpm test --run` in packages/core.', ['Always run `pnpm test --run` in packages/core.']],
    ['any time you give me a recipe, grams please', ['Any time you give the user a recipe, grams.']],
    ['I think the cache is in Redis.', ['The user thinks that the cache is in Redis.']],
    [
      'Keep latency < 50 ms and use List<String>, always.',
      ['Keep latency < 50 ms and use List<String>, always.'],
    ],
    ['I use **Neovim** daily.', ['The user uses Neovim daily.']],
    ['It broke again and I hate that.', []],
    ['oh great, I just love 6am meetings', []],
    ["I live in Leeds. I'm 90 today, just kidding.", ['The user lives in Leeds.']],
    ['I own a castle and I breed dragons. Just kidding.', []],
    ["I'm 90. Haha, just kidding, I'm 34.", ['The user is 34.']],
    ['Any recipes that suit my egg allergy?', ['The user has an egg allergy.']],
    ['I signed the lease twenty five days ago.', ['The user signed the lease on 17 May 2025.']],
    ['I moved to Oslo half a year ago.', ['The user moved to Oslo in December 2024.']],
    ['Serviced every October by Hendry.', []],
    [
      "Tom knows my partner Jessica, who's a designer.",
      ["The user's partner is called Jessica.", "The user's partner Jessica is a designer."],
    ],
    ['I wonder if those ideas, like context, are also important in physics.', []],
    ["We'd be green and have fins.", []],
    ['Check that my form is validated and integrated with Stripe.', []],
    ['I want to revert the budget to $900.', []],
    ["I'm trying to design a REST API with Flask, can you help?", []],
    ['I went to Oslo on May 3-5.', ['The user went to Oslo between 3 May 2025 and 5 May 2025.']],
    ["For storage, let's go with Postgres.", ["For storage, the user's team decided to go with Postgres."]],
  ])('reads "%s"', async (text, expected) => {
    expect((await extracted(text)).map(({ content }) => content)).toEqual(expected);
  });

  it.each([
    ['Never push to main.', 'rule'],
    ['Indent with tabs.', 'rule'],
    ['Commit messages must follow Conventional Commits.', 'constraint'],
    ['We decided to use SQLite because it needs no server.', 'decision'],
    ['Turns out the flakiness was caused by a shared temp dir.', 'lesson'],
    ["We still haven't decided whether to shard by tenant.", 'open_question'],
    ['Assume 10k daily users for now.', 'working_assumption'],
    ['All timestamps must be in UTC.', 'constraint'],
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

  it('takes no word for a property that every object has', async () => {
    const turns = [
      { speaker: 'assistant', origin: 'model', text: 'Where do you constructor?' },
      { speaker: 'user', text: 'Oslo' },
    ];
    expect((await operations.extract({ turns })).memories).toEqual([]);
  });

  it('marks as personal only what is surely about the person', async () => {
    const memories = await extracted("I prefer named exports. I'm allergic to sesame.");
    expect(memories.map(({ statement }) => statement.personal)).toEqual([false, true]);
  });

  it('weighs an allergy above a lunch', async () => {
    const [allergy, lunch] = await extracted("I'm allergic to sesame. I had ramen with Bo on Monday.");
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
      { seed: 11, numRuns: 800 },
    );
  }, 60_000);

  it('drops passing remarks when it has the embedder, and keeps what lasts', async () => {
    const judging = await openOperations();
    const text =
      "I'm just finishing breakfast. I restarted my terminal. I'm learning Finnish. I keep bees. Commit messages must follow Conventional Commits.";
    const [judged, unjudged] = [await extracted(text, judging), await extracted(text)];
    await judging.close();
    expect(judged.map(({ content }) => content)).toEqual([
      'The user is learning Finnish.',
      'The user keeps bees.',
      'Commit messages must follow Conventional Commits.',
    ]);
    expect(unjudged).toHaveLength(5);
  }, 120_000);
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
      emotional_valence: -0.5,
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
