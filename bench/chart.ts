import { existsSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { readJson } from './data/chat.js';
import type { Benchmark } from './shared/benchmark.js';

const SAVED = fileURLToPath(new URL('../.cache/bench/recall.json', import.meta.url));
const CHART = fileURLToPath(new URL('../docs/images/recall.svg', import.meta.url));

const [WIDTH, BAR_LEFT, FULL_BAR, ROW] = [720, 270, 400, 26];

interface Panel {
  set: string;
  questions: number;
  rows: { system: string; recall: number }[];
}

export default {
  summary: 'Draws docs/images/recall.svg from the figures that the recall benchmark saved',
  flags: { from: { value: 'FILE', help: 'The saved figures (.cache/bench/recall.json)' } },
  async run(settings) {
    const from = settings.text('from') ?? SAVED;
    if (!existsSync(from)) throw new Error(`There is no ${from}. Run "npm run bench -- recall" first.`);
    writeFileSync(CHART, draw(readJson<{ figures: Panel[] }>(from).figures));
    console.log(`Drew ${CHART}`);
  },
} satisfies Benchmark;

function draw(panels: Panel[]): string {
  const shapes: string[] = [];
  let y = 0;
  for (const { set, questions, rows } of panels) {
    y += 1.4 * ROW;
    const title = `${set}: share of the evidence in the first 10 messages (${questions.toLocaleString('en')} questions)`;
    shapes.push(`<text x="16" y="${y}" font-weight="600">${title}</text>`);
    // A context holds more than ten messages, so it can't stand beside the others.
    for (const { system, recall } of rows.filter(({ system }) => !system.includes('context'))) {
      y += ROW;
      const length = Math.round(recall * FULL_BAR);
      const colour = system.startsWith('Sediment') ? '#b4552d' : '#9aa4ae';
      shapes.push(
        `<text x="${BAR_LEFT - 10}" y="${y}" text-anchor="end">${system}</text>`,
        `<rect x="${BAR_LEFT}" y="${y - 14}" width="${FULL_BAR}" height="18" fill="#f1f3f5"/>`,
        `<rect x="${BAR_LEFT}" y="${y - 14}" width="${length}" height="18" fill="${colour}"/>`,
        `<text x="${BAR_LEFT + length + 6}" y="${y}">${recall.toFixed(2)}</text>`,
      );
    }
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${Math.ceil(y + ROW)}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">`,
    '<title>Recall of Sediment, mem0 and plain BM25</title>',
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...shapes,
    '</svg>\n',
  ].join('\n');
}
