import { readdirSync, readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { afterAll, expect, it } from 'vitest';
import { toClaim } from '../../src/engine/local/wording.js';
import { openOperations } from '../../src/operations/index.js';
import { testCli } from '../support/cli.js';
import { TRAINED, testSubject } from '../support/stores.js';

// Floors well under the shipped models' scores, on the examples that training holds out. They catch a broken
// conversion, tokenizer or threshold. The benchmarks measure quality.

const operations = await openOperations({ embedder: false });
afterAll(() => operations.close());

/** Each block of a folder's files, as lines, if its key line is one that training holds out. */
function heldOut(folder, prefix) {
  const url = new URL(`../../training/examples/${folder}/`, import.meta.url);
  return readdirSync(url)
    .flatMap((file) =>
      readFileSync(new URL(file, url), 'utf8')
        .replaceAll('⏎', folder === 'turns' ? '\v' : '⏎')
        .split(/\n\n+/),
    )
    .map((block) =>
      block
        .trim()
        .split('\n')
        .map((line) => line.replaceAll('\v', '\n')),
    )
    .filter((lines) =>
      lines.some((line) => line.startsWith(prefix) && crc32(line.slice(prefix.length)) % 14 === 0),
    );
}

function pairsOf(blocks) {
  const split = (line) => line.split(/ \| (.*)/s);
  return blocks.flatMap(([first, ...others]) =>
    others.map((line) => ({ first: split(first)[1], label: split(line)[0], second: split(line)[1] })),
  );
}

const share = (items, test) => items.filter(test).length / items.length;

it('has a selector that keeps what lasts, and little else', async () => {
  const turns = [];
  for (const lines of heldOut('turns', '> ')
    .filter(([setting]) => setting === 'assistant')
    .slice(0, 120)) {
    const said = (mark) => lines.find((line) => line.startsWith(mark))?.slice(2);
    const before = { speaker: 'assistant', origin: 'model', text: said('< ') ?? '' };
    const { memories } = await operations.extract({
      turns: [...(before.text ? [before] : []), { speaker: 'user', text: said('> ') }],
    });
    turns.push({ lasts: said('= ') !== undefined, kept: memories.length > 0 });
  }
  expect(turns).toHaveLength(120);
  expect(
    share(
      turns.filter(({ lasts }) => lasts),
      ({ kept }) => kept,
    ),
  ).toBeGreaterThan(0.8);
  expect(
    share(
      turns.filter(({ lasts }) => !lasts),
      ({ kept }) => kept,
    ),
  ).toBeLessThan(0.25);
});

it('has a comparer that notices changes, and seldom replaces what is true', async () => {
  const { workspace } = await testSubject(TRAINED);
  const pairs = pairsOf(heldOut('pairs', 'earlier | ')).slice(0, 200);
  const item = (words) => ({ id: 'f1', text: toClaim(words, { name: 'the user' }).claim });
  const comparisons = await workspace.engine.compare(
    pairs.map(({ first, second }) => ({ earlier: item(first), later: item(second) })),
  );
  const replaced = (label) =>
    share(
      comparisons.filter((_, index) => pairs[index].label === label),
      ({ verdict }) => verdict === 'supersedes',
    );
  expect(pairs).toHaveLength(200);
  expect(replaced('replaces')).toBeGreaterThan(0.6);
  expect(replaced('coexists')).toBeLessThan(0.12);
});

it('has a comparer that tells a supported claim from an unsupported one', async () => {
  const { workspace } = await testSubject(TRAINED);
  const claims = pairsOf(heldOut('support', 'said | '));
  const scores = await workspace.engine.local.support(
    claims.map(({ first, second }) => ({ said: first.replaceAll(' ⏎ ', '\n'), claim: second })),
  );
  const passed = (label) =>
    share(
      scores.filter((_, index) => claims[index].label === label),
      ({ isSupported }) => isSupported,
    );
  expect(passed('yes') - passed('no')).toBeGreaterThan(0.35);
});

it('remembers the same on the native runtime and on WebAssembly', async () => {
  const messages = [
    'I drive a Fiat Panda. How do I check the oil?',
    'ok thanks',
    'I sold my Fiat Panda.',
    'I keep bees.',
  ];
  const input = JSON.stringify(
    messages.map((content, index) => ({ role: 'user', content, at: `2025-0${index + 1}-01` })),
  );
  const remembered = async (runtime) => {
    const cli = testCli({ SEDIMENT_SELECTOR: 'true', SEDIMENT_COMPARER: 'true', SEDIMENT_RUNTIME: runtime });
    await cli.json(['import', '-'], { input });
    return (await cli.json(['list'])).items.map(({ claim }) => claim).sort();
  };
  const expected = ['The user keeps bees.', 'The user sold their Fiat Panda.'];
  expect([await remembered('native'), await remembered('wasm')]).toEqual([expected, expected]);
});
