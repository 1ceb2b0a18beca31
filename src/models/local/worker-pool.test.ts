import { expect, it, vi } from 'vitest';
import { WorkerPool } from './worker-pool.js';

/** For each thread, the first text of each request that it was sent. No thread ever answers. */
const sent = vi.hoisted(() => []);

vi.mock('node:worker_threads', () => ({
  Worker: class {
    texts = [];
    constructor() {
      sent.push(this.texts);
    }
    on() {}
    ref() {}
    postMessage({ request }) {
      this.texts.push(request.texts[0]);
    }
  },
}));

function routes(size, texts) {
  const pool = new WorkerPool(size);
  for (const text of texts) {
    const isQuery = text.endsWith('?');
    void pool.run({ task: 'embed', texts: [text] }, isQuery ? 'urgent' : 'bulk', !isQuery);
  }
  return sent.splice(0);
}

it('gives bulk work every thread while nobody is reading', () => {
  expect(routes(2, ['a', 'b', 'c', 'd'])).toEqual([
    ['a', 'c'],
    ['b', 'd'],
  ]);
});

it('keeps a thread free of bulk work while queries arrive, unless it is the only one', () => {
  const texts = ['who?', 'a', 'b', 'c', 'when?'];
  expect(routes(2, texts)).toEqual([
    ['who?', 'when?'],
    ['a', 'b', 'c'],
  ]);
  expect(routes(1, texts)).toEqual([texts]);
});
