import { copyFileSync } from 'node:fs';
import { openStore } from '../../src/index.js';
import { copySubject } from '../scale/copy-subject.js';
import { median, progress, timed } from '../shared/report.js';
import { scratchPath } from '../shared/scratch.js';
import { type Fixtures, SUBJECT } from './fixtures.js';
import { addAll, history, questionsAbout } from './history.js';
import { multiplyMessages } from './multiply.js';
import { residentMegabytes } from './reader-process.js';

const SMALL = 600;
const QUESTIONS = 300;
/** The first questions are not timed, and none is asked twice. */
const WARM_UP = 60;

/** mem0 takes most of a second to search 10,000 messages. */
const MEM0_QUESTIONS = 20;

export interface Sizes {
  /** Messages in the store that most rows use. */
  size: number;
  /** Adds and consolidates every message of `large` and `subjects`, where otherwise rows are copied. */
  full: boolean;
}

/** Two figures from one run. `ratio` is `value` over `reference`. */
export type Figure = {
  measure: string;
  unit: string;
  value: number;
  beside?: string;
  reference?: number;
  ratio?: number;
};

type Row = (fixtures: Fixtures, sizes: Sizes) => Promise<Figure[]>;

function figure(measure: string, unit: string, value: number, beside: string, reference: number): Figure {
  return { measure, unit, value, beside, reference, ratio: value / reference };
}

const count = (size: number): string => size.toLocaleString('en');

/** Median recall in each store. They take turns, so that a change in the machine's load falls on all alike. */
async function medianRecalls(databases: string[], questions: string[]): Promise<number[]> {
  const stores = await Promise.all(databases.map((database) => openStore({ database })));
  const times = stores.map((): number[] => []);
  for (const question of questions) {
    for (const [index, store] of stores.entries()) {
      times[index]?.push(await timed(() => store.subject(SUBJECT).recall(question)));
    }
  }
  for (const store of stores) await store.close();
  return times.map((list) => median(list.slice(WARM_UP)));
}

function copyOf(database: string): string {
  const copy = scratchPath('copy.db');
  copyFileSync(database, copy);
  return copy;
}

const add: Row = async (fixtures, { size }) => {
  const store = await openStore({ database: scratchPath('add.db') });
  const conversations = history(fixtures.chats, 0, size);
  const elapsed = await timed(() => addAll(store.subject(SUBJECT), conversations));
  await store.close();
  const { perSecond } = await fixtures.mem0(size);
  return [
    figure(
      `add, ${count(size)} messages in batches`,
      'messages/s',
      (1000 * size) / elapsed,
      'mem0',
      perSecond,
    ),
  ];
};

const consolidate: Row = async (fixtures, { size }) => {
  const database = scratchPath('consolidate.db');
  const store = await openStore({ database });
  const memory = store.subject(SUBJECT);
  const tenth = Math.ceil(size / 10);
  const times: number[] = [];
  for (let from = 0; from < size; from += tenth) {
    progress(`adding and consolidating from message ${count(from)}`);
    const conversations = history(fixtures.chats, from, Math.min(size, from + tenth));
    times.push(await timed(() => addAll(memory, conversations).then(() => memory.consolidate())));
  }
  await store.close();
  fixtures.keep(size, database);
  const perSecond = (1000 * size) / times.reduce((sum, time) => sum + time, 0);
  const peer = await fixtures.mem0(size);
  return [
    figure(`add and consolidate, ${count(size)} messages`, 'messages/s', perSecond, 'mem0', peer.perSecond),
    figure(`the last ${count(tenth)} of them`, 'ms', times.at(-1) as number, 'the first', times[0] as number),
  ];
};

const recall: Row = async (fixtures, sizes) => {
  const figures: Figure[] = [];
  for (const size of new Set([Math.min(SMALL, sizes.size), sizes.size])) {
    const { mem0 } = await fixtures.mem0(size);
    const database = await fixtures.consolidated(size);
    const [ours] = await medianRecalls([database], questionsAbout(fixtures.chats, size, QUESTIONS));
    const theirs: number[] = [];
    for (const question of questionsAbout(fixtures.chats, size, size > SMALL ? MEM0_QUESTIONS : QUESTIONS)) {
      theirs.push(await timed(() => mem0.search(question, 10)));
    }
    figures.push(
      figure(`median recall, ${count(size)} messages`, 'ms', ours as number, 'mem0', median(theirs)),
    );
  }
  return figures;
};

const large: Row = async (fixtures, { size, full }) => {
  const database = await fixtures.consolidated(size);
  const larger = copyOf(database);
  if (full) await fixtures.grow(larger, [SUBJECT], size, 10 * size);
  else multiplyMessages(larger, 10);
  return growth(fixtures, size, 10, larger);
};

const million: Row = async (fixtures, { size }) => {
  const larger = copyOf(await fixtures.consolidated(size));
  progress(`copying to ${count(100 * size)} messages`);
  multiplyMessages(larger, 100);
  return growth(fixtures, size, 100, larger);
};

/** Recall in `larger`, which has `times` as many messages as the store of `size`. */
async function growth(fixtures: Fixtures, size: number, times: number, larger: string): Promise<Figure[]> {
  const questions = questionsAbout(fixtures.chats, size, QUESTIONS);
  const databases = [await fixtures.consolidated(size), larger];
  const [before, after] = (await medianRecalls(databases, questions)) as [number, number];
  return [
    figure(`median recall, ${count(times * size)} messages`, 'ms', after, `at ${count(size)}`, before),
    {
      measure: 'resident memory of a process that reads them',
      unit: 'MB',
      value: residentMegabytes(larger, questions),
    },
  ];
}

const subjects: Row = async (fixtures, { size, full }) => {
  const database = await fixtures.consolidated(Math.min(SMALL, size));
  const shared = copyOf(database);
  const others = Array.from({ length: Math.ceil(size / 10) }, (_, number) => `other-${number}`);
  await fixtures.grow(shared, full ? others : others.slice(0, 1), 0, 100);
  if (!full) await copySubject(shared, others[0] as string, others.slice(1));
  const questions = questionsAbout(fixtures.chats, SMALL, QUESTIONS);
  const [alone, beside] = (await medianRecalls([database, shared], questions)) as [number, number];
  return [
    figure(`median recall beside ${count(others.length)} other subjects`, 'ms', beside, 'alone', alone),
  ];
};

/** In an order that lets later rows use the store that `consolidate` was timed on. */
export const ROWS: Record<string, Row> = { add, consolidate, recall, large, million, subjects };
