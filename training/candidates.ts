// Copies a file of turns from standard input to standard output, and adds under each turn the sentences that the present
// selector cuts from it. A labeller then judges each one (guide.md), so that the model learns from its own mistakes.
import { text } from 'node:stream/consumers';
import { scoredCandidates } from '../src/engine/local/selector/trained-selector.js';
import { type Setting, windowsOf } from '../src/engine/local/selector/windows.js';
import { openEncoders } from '../src/models/open-encoders.js';

const encoders = openEncoders({});
const { model, notice } = await encoders.selector();
if (!model) throw new Error(notice);

for (const block of (await text(process.stdin)).trim().split(/\n{2,}/)) {
  const lines = block.split('\n').filter((line) => !line.startsWith('#'));
  const marked = (mark: string): string =>
    (lines.find((line) => line.startsWith(mark)) ?? '').slice(mark.length).replaceAll('⏎', '\n');
  const utterance = { setting: lines[0] as Setting, before: marked('< '), text: marked('> ') };
  const passages = windowsOf(utterance).windows.map((window) => ({ utterance, window }));
  const candidates = (await scoredCandidates(model, passages)).flat(2);
  const unjudged = candidates
    .filter(({ flags }) => !flags.includes('reply'))
    .map(({ words }) => ` | ${words.replaceAll('\n', '⏎')}`)
    .filter((ending) => !lines.some((line) => line.startsWith('?') && line.endsWith(ending)))
    .map((ending) => `? LABEL${ending}`);
  console.log([block, ...new Set(unjudged), ''].join('\n'));
}
await encoders.close();
