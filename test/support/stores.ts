import { onTestFinished } from 'vitest';
import { openStore } from '../../src/index.js';
import { internalsOf } from '../../src/store/open-store.js';

export const NO_MODELS = { embedder: false, selector: false, comparer: false, reader: false };

/** For tests of what messages mean. */
export const TRAINED = { selector: undefined, comparer: undefined };

/** A store that closes with the test. It is in memory, and runs no local model, unless the options say otherwise. */
export async function testStore(options = {}) {
  const store = await openStore({ database: ':memory:', ...NO_MODELS, ...options });
  onTestFinished(() => store.close());
  return store;
}

/** One subject of a new store: its public methods, and the workspace beneath them. */
export async function testSubject(options = {}, subjectOptions = {}) {
  const store = await testStore(options);
  return {
    store,
    memory: store.subject('tester', subjectOptions),
    workspace: internalsOf(store).workspace('tester', subjectOptions),
  };
}

/** Adds one message from the user and consolidates. */
export async function say(memory, content, { at, conversation, ...message } = {}) {
  const added = await memory.add([{ role: 'user', content, at, ...message }], { conversation });
  return { ...added, report: await memory.consolidate() };
}

export async function claims(memory, options = {}) {
  return (await memory.list({ limit: 1000, ...options })).items.map(({ claim }) => claim);
}
