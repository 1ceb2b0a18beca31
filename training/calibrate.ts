// Runs the held-out examples through the quantised models as the product does, since quantising moves the scores.
// It writes the thresholds, and prints how the models do at them. With --misses it prints what they get wrong.
import { readFileSync, writeFileSync } from 'node:fs';
import { type Odds, oddsOf, supportOf } from '../src/engine/local/comparer/compare.js';
import { LOWEST_THRESHOLD, trainedSelector } from '../src/engine/local/selector/trained-selector.js';
import { type Setting, type Utterance, windowsOf } from '../src/engine/local/selector/windows.js';
import type { Range } from '../src/memory/text/spans.js';
import type { Loaded, Tagger, WordPair } from '../src/models/encoder-interfaces.js';
import { openEncoders } from '../src/models/open-encoders.js';

interface HeldOut {
  turns: (Utterance & { memories: (Range & { kind: string })[] })[];
  pairs: (WordPair & { label: string })[];
}

/** A score, and whether acting on it would be right. */
interface Case {
  score: number;
  isRight: boolean;
}

/**
 * The share of wrong cases that may pass each threshold. The examples are hard on purpose, so real use sees fewer.
 * It is least for `same`, since a claim that is taken for a repeat is not stored.
 */
const TOLERATED = { replaces: 0.025, disputes: 0.03, same: 0.003, supports: 0.35 };
/**
 * The share of kept stretches that must match a label. It is highest among friends, where junk is common and a miss stays
 * searchable. What people tell an assistant is mostly meant to be known.
 */
const PRECISION: Record<Setting, number> = { friend: 0.94, assistant: 0.9, agent: 0.9, proposal: 0.85 };
/** A stretch matches a label when they share this much of the shorter. */
const OVERLAP = 0.7;

const STEPS = Array.from({ length: 46 }, (_, step) => (100 * LOWEST_THRESHOLD + step) / 100);

const [file = '', flag] = process.argv.slice(2);
const heldOut: HeldOut = JSON.parse(readFileSync(file, 'utf8'));
const { pairs } = heldOut;
const encoders = openEncoders({});
const explain = flag === '--misses' ? console.log : () => {};

function required({ model, notice }: Loaded<Tagger>): Tagger {
  if (!model) throw new Error(notice);
  return model;
}

function share(flags: boolean[]): number {
  return Number((flags.filter(Boolean).length / flags.length).toFixed(3));
}

function matches(a: Range, b: Range): boolean {
  return (
    Math.min(a.end, b.end) - Math.max(a.start, b.start) >=
    OVERLAP * Math.min(a.end - a.start, b.end - b.start)
  );
}

async function calibrateSelector(...settings: [Setting, ...Setting[]]): Promise<number> {
  const turns = heldOut.turns.filter(({ setting }) => settings.includes(setting));
  const passages = turns.flatMap((utterance) =>
    windowsOf(utterance).windows.map((window) => ({ utterance, window })),
  );
  const selections = await trainedSelector(required(await encoders.selector())).select(passages);
  const cut = passages.flatMap(({ utterance }, index) =>
    (selections[index] ?? []).map((one) => ({
      ...one,
      utterance,
      label: utterance.memories.find((label) => matches(label, one)),
    })),
  );
  const keptAt = (threshold: number): typeof cut => cut.filter(({ confidence }) => confidence >= threshold);
  // A proposal's topic is no memory by itself.
  const wanted = turns.flatMap((turn) =>
    turn.memories
      .filter(({ kind }) => turn.setting !== 'proposal' || kind === 'decision')
      .map((label) => ({ turn, label })),
  );
  const precisionAt = (threshold: number): number =>
    share(keptAt(threshold).map(({ label }) => label !== undefined));
  const keep = STEPS.find((step) => precisionAt(step) >= PRECISION[settings[0]]) ?? 0.95;

  const kept = keptAt(keep);
  const labels = wanted.map((one) => ({ ...one, found: kept.find(({ label }) => label === one.label) }));
  for (const { turn, label, found } of labels)
    if (!found) explain(`missed: ${turn.text.slice(label.start, label.end)}`);
  for (const { label, words } of kept) if (!label) explain(`unlabelled: ${words}`);
  console.log(`selector: ${settings.join(', ')}`, {
    turns: turns.length,
    keep,
    found: share(labels.map(({ found }) => found !== undefined)),
    labelled: precisionAt(keep),
    cutExactly: share(
      kept.flatMap(({ label, start, end }) => (label ? label.start === start && label.end === end : [])),
    ),
    sameKind: share(kept.flatMap(({ label, kind }) => (label ? label.kind === kind : []))),
  });
  return keep;
}

/** The lowest threshold that few enough wrong cases pass. */
function calibrate(name: keyof typeof TOLERATED, cases: Case[]): number {
  const passing = (isRight: boolean, threshold: number): number =>
    share(cases.filter((one) => one.isRight === isRight).map(({ score }) => score >= threshold));
  const threshold = STEPS.find((step) => passing(false, step) <= TOLERATED[name]) ?? 0.95;
  console.log(name, {
    cases: cases.length,
    threshold,
    caught: passing(true, threshold),
    wrong: passing(false, threshold),
  });
  return threshold;
}

async function calibrateComparer(): Promise<Record<keyof typeof TOLERATED, number>> {
  const scores = await required(await encoders.comparer()).tag(pairs);
  const scored = pairs.map((pair, index) => ({ ...pair, scores: scores[index] ?? {} }));
  const isClaim = ({ label }: { label: string }): boolean => label === 'yes' || label === 'no';
  const compared = scored
    .filter((pair) => !isClaim(pair))
    .map((pair) => ({ ...pair, odds: oddsOf(pair.scores) }));
  const cases = (score: (odds: Odds) => number, right: string[], wrong: string[]): Case[] =>
    compared
      .filter(({ label }) => right.includes(label) || wrong.includes(label))
      .map(({ odds, label }) => ({ score: score(odds), isRight: right.includes(label) }));

  for (const { odds, label, first, second } of compared)
    if (odds[label as keyof Odds] < 0.3) explain(`${label}:${first.join('')} |${second.join('')}`);
  return {
    replaces: calibrate(
      'replaces',
      cases(({ replaces }) => replaces, ['replaces'], ['coexists', 'same']),
    ),
    disputes: calibrate(
      'disputes',
      cases(({ replaces, unclear }) => replaces + unclear, ['replaces', 'unclear'], ['coexists', 'same']),
    ),
    same: calibrate(
      'same',
      cases(({ same }) => same, ['same'], ['coexists', 'replaces']),
    ),
    supports: calibrate(
      'supports',
      scored
        .filter(isClaim)
        .map(({ scores, label }) => ({ score: supportOf(scores), isRight: label === 'yes' })),
    ),
  };
}

const friend = await calibrateSelector('friend');
// Too few of an agent's reports are held out to set a threshold of their own.
const assistant = await calibrateSelector('assistant', 'agent');
const thresholds = {
  keep: { friend, assistant, agent: assistant, proposal: await calibrateSelector('proposal') },
  ...(await calibrateComparer()),
};
writeFileSync(
  new URL('../src/engine/local/thresholds.json', import.meta.url),
  `${JSON.stringify(thresholds, null, 2)}\n`,
);
await encoders.close();
