import fc from 'fast-check';
import { expect } from 'vitest';
import type { Store, SubjectMemory } from '../../src/index.js';
import type { Model } from './model.js';

export interface World {
  model: Model;
  store: Store;
  memory: SubjectMemory;
  restart(): Promise<void>;
  /** A sentence that repeats no other, and conflicts with none. */
  freshText(): string;
}

export const CITIES = ['Porto', 'Ghent', 'Oslo'];
const SPEAKERS = ['Ana', 'Rui'];

/** A step that fast-check prints by its name and arguments. */
function step<Args extends unknown[]>(
  name: string,
  args: { [Index in keyof Args]: fc.Arbitrary<Args[Index]> },
  run: (world: World, ...args: Args) => Promise<void>,
) {
  return fc.tuple<Args>(...args).map((values) => ({
    run: (world: World) => run(world, ...values),
    toString: () => `${name}(${values.join(', ')})`,
  }));
}

const index = fc.nat(11);
const intent = fc.constantFrom('revise', 'revise', 'resolve', 'resolve', 'reopen', 'reopen', 'retract');
const nth = <Item>(items: Item[], at: number): Item | undefined => items[at % items.length];
const REFUSED = { code: 'invalid_state_transition' };

/** An id fixes the speaker and the day, so a second use of it is a replay or an edit, and days arrive in any order. */
const add = step('add', [index, fc.constantFrom(...CITIES)], async ({ model, memory }, day, city) => {
  const speaker = SPEAKERS[day % 3 === 0 ? 1 : 0];
  const message = {
    id: `${day}`,
    role: 'user',
    name: speaker,
    content: `I live in ${city}.`,
    at: `2025-03-${10 + day}T09:00Z`,
  };
  const { added } = await memory.add(message, { conversation: 'chat' });
  expect(added === 1).toBe(model.add(message.id, { speaker, city, day }));
});

const consolidate = step('consolidate', [], async ({ model, memory }) => {
  await memory.consolidate();
  model.consolidate();
});

const remember = step('remember', [], async ({ model, memory, freshText }) => {
  const claim = freshText();
  const { results } = await memory.remember(claim);
  model.notes.push({ id: results[0].affected[0].memoryId, changes: [{ claim, state: 'active' }] });
});

const change = step('change', [index, intent], async ({ model, memory, freshText }, at, intent) => {
  const note = nth(model.notes, at);
  if (!note) return;
  const text = intent === 'revise' ? freshText() : undefined;
  const call = text ? memory.correct(note.id, text) : memory[intent](note.id);
  if (!model.allows(note, intent)) return expect(call).rejects.toMatchObject(REFUSED);
  await call;
  model.change(note, intent, text);
});

const propose = step('propose', [index, intent], async ({ model, memory, freshText }, at, intent) => {
  const note = nth(model.notes, at);
  if (!note) return;
  const text = intent === 'revise' ? freshText() : undefined;
  const call = memory.propose(note.id, { intent, text });
  if (!model.allows(note, intent)) return expect(call).rejects.toMatchObject(REFUSED);
  model.proposals.push({ id: (await call).id, note, intent, text, basedOn: note.changes.length });
});

const decide = step(
  'decide',
  [index, fc.constantFrom('apply', 'apply', 'discarded')],
  async ({ model, memory }, at, action) => {
    const proposal = nth(model.proposals, at);
    if (!proposal) return;
    const call = memory.decide(proposal.id, { action, reason: 'Reviewed.' });
    if (model.decide(proposal, action)) await call;
    else await expect(call).rejects.toMatchObject({ code: 'change_conflict' });
  },
);

const eraseMessage = step('eraseMessage', [index], async ({ model, memory }, at) => {
  const externalId = nth([...model.messages.keys()], at);
  if (!externalId) return;
  await memory.erase({ conversation: 'chat', externalId });
  model.eraseMessages((_, id) => id === externalId);
});

const eraseHome = step('eraseHome', [index], async ({ model, memory }, at) => {
  const home = nth(model.homes(), at);
  if (!home) return;
  const { items } = await memory.list();
  await memory.erase({ memoryId: items.find(({ evidence }) => evidence[0].speaker === home.speaker).id });
  model.eraseMessages((_, id) => home.cited.includes(id));
});

const eraseNote = step('eraseNote', [index], async ({ model, memory }, at) => {
  const note = nth(model.notes, at);
  if (!note) return;
  await memory.erase({ memoryId: note.id });
  model.eraseNotes((other) => other === note);
  await expect(memory.show(note.id)).rejects.toMatchObject({ code: 'not_found' });
});

const eraseAll = step('eraseAll', [], async ({ model, memory }) => {
  await memory.erase({ everything: true });
  model.eraseMessages(() => true);
  model.eraseNotes(() => true);
});

const restart = step('restart', [], (world) => world.restart());
const rebuild = step('rebuild', [], async ({ store }) => void (await store.rebuild()));

const WEIGHTS = [
  [add, 20],
  [consolidate, 10],
  [remember, 4],
  [change, 10],
  [propose, 6],
  [decide, 6],
  [eraseMessage, 3],
  [eraseHome, 2],
  [eraseNote, 2],
  [eraseAll, 1],
  [restart, 2],
  [rebuild, 1],
] as const;

export const anyStep = fc.oneof(...WEIGHTS.map(([arbitrary, weight]) => ({ arbitrary, weight })));
