import { describe, expect, it } from 'vitest';
import { scriptedModel } from '../../../test/support/scripted-model.js';
import { smallCard } from '../../../test/support/small-card.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import { openOperations } from '../../operations/index.js';

const memories = [
  { id: 'mem_a', text: 'Ines swam the bay.', date: '2026-03-01' },
  { id: 'mem_b', text: 'Ines swam the lake.', date: '2026-04-01' },
];

describe.each([
  ['a general model', undefined],
  ['a task card', smallCard],
])('the operations on %s', (_engine, card) => {
  async function replying(reply: object) {
    const model = scriptedModel(() => reply);
    return {
      model,
      ...(await openOperations({
        model,
        card,
        embedder: false,
        selector: false,
        comparer: false,
        reader: false,
      })),
    };
  }

  it('CLASSIFY reads enums in any case, and refuses a score out of range', async () => {
    const reply = { type: 'Semantic', importance: 0.6, tags: ['a', 'a'], concepts: [], emotional_valence: 0 };
    expect(await (await replying(reply)).classify('Ines swims.')).toEqual({
      ...reply,
      type: 'semantic',
      tags: ['a'],
    });
    await expect((await replying({ ...reply, importance: 6 })).classify('Ines swims.')).rejects.toMatchObject(
      {
        code: 'model_output',
      },
    );
  });

  it('EXTRACT reads all of a long dialogue, in calls that fit', async () => {
    const { model, extract } = await replying({ memories: [{ content: 'Ines swims.', type: 'semantic' }] });
    const text = Array.from({ length: 2000 }, (_, index) => `Lap ${index} was fine.`).join(' ');
    const output = await extract({ turns: [{ speaker: 'Ines', text }] });

    expect(output.memories).toHaveLength(model.calls.length);
    expect(model.calls.map(({ user }) => user.replace('Ines: ', '')).join(' ')).toBe(text);
    expect(Math.max(...model.calls.map(({ user }) => estimateTokens(user)))).toBeLessThan(card ? 2800 : 8000);
  });

  it('ENTITIES keeps only names that are in the text', async () => {
    const { entities } = await replying({
      entities: ['Ines', 'Halden', 'Acme'].map((name) => ({ name, type: 'company', aliases: ['Boss'] })),
      relations: ['Halden', 'Acme'].map((tail) => ({ head: 'Ines', type: 'works_at', tail })),
    });
    expect(await entities('Ines works at Halden.')).toEqual({
      entities: ['Ines', 'Halden'].map((name) => ({ name, type: 'other', aliases: [] })),
      relations: [{ head: 'Ines', type: 'works_at', tail: 'Halden' }],
    });
  });

  it('TEMPORAL maps handles back, and drops invented links and those against the dates', async () => {
    const links = ['f2', 'f3', 'f8'].map((target) => ({ type: 'happens_after', target }));
    const { model, temporal } = await replying({ event_date: '2026-03-15', precision: 'day', links });
    const event = { id: 'mem_c', text: 'Ines raced on 15 March.' };
    const output = await temporal({ today: '2026-06-01', event, known: memories });
    expect(output.links).toEqual([{ type: 'happens_after', target: 'mem_a' }]);
    expect(model.calls[0]?.user).not.toContain('mem_');
  });

  it('CONSOLIDATE keeps only insights that join memories it was shown', async () => {
    const { consolidate } = await replying({
      insights: [
        { content: 'Ines swims in open water.', evidence: ['f1', 'f2'] },
        { content: 'Ines likes the bay.', evidence: ['f1', 'f1'] },
        { content: 'Ines swam the bay.', evidence: ['f1', 'f2'] },
        { content: 'Ines is a champion.', evidence: ['f1', 'f2', 'f3'] },
      ],
    });
    expect(await consolidate({ memories })).toEqual({
      insights: [{ content: 'Ines swims in open water.', evidence: ['mem_a', 'mem_b'] }],
    });
  });

  it("COMPACT takes its range from the memories, not from the model's word", async () => {
    const summary = 'Ines swam the bay, then the lake.';
    const date_range = { start: '1999-01-01', end: null };
    const { compact } = await replying({ summary, preserved_entities: ['Ines', 'Otto'], date_range });
    expect(await compact({ memories })).toEqual({
      summary,
      preserved_entities: ['Ines'],
      date_range: { start: '2026-03-01', end: '2026-04-01' },
    });
  });

  it('RECONCILE shows the later memory second, and refuses an invented id', async () => {
    const reply = { verdict: 'supersedes', resolution: 'Ignored.', weaker_id: 'f1', confidence: 0.9 };
    const pair = { a: memories[1], b: memories[0] };
    expect(await (await replying(reply)).reconcile(pair)).toMatchObject({ weaker_id: 'mem_a' });
    await expect((await replying({ ...reply, weaker_id: 'f3' })).reconcile(pair)).rejects.toThrow(/neither/);
  });

  it('QUERY sees a date that the model missed', async () => {
    const { query } = await replying({ expanded_queries: [], entities: ['Ines', 'Otto'], intent: 'lookup' });
    const output = await query('Today is 2026-06-01.\nDid Ines swim on 2026-04-19?');
    expect(output).toMatchObject({ entities: ['Ines'], intent: 'temporal_lookup' });
    expect(output.temporal_constraints.after).toMatch(/^2026-04-1[89]/);
  });

  it('ANSWER abstains unless it cites a memory that it was shown', async () => {
    const reply = {
      rationale: '',
      answer: 'The lake',
      citations: ['f2', 'f9'],
      confidence: 0.9,
      abstain: false,
    };
    const input = { question: 'Where last?', memories };
    expect(await (await replying(reply)).answer(input)).toMatchObject({
      answer: 'The lake',
      citations: ['mem_b'],
    });
    expect(await (await replying({ ...reply, citations: ['f9'] })).answer(input)).toMatchObject({
      abstain: true,
    });
  });

  it('refuses bad input before any call', async () => {
    const { model, answer, query } = await replying({});
    await expect(query('Today is 2026-02-30.\nWhen?')).rejects.toThrow(/input.today/);
    await expect(answer('Question: Who?\n[f1] Ines.\n[f1] Otto.')).rejects.toThrow(/same id twice/);
    expect(model.calls).toEqual([]);
  });
});
