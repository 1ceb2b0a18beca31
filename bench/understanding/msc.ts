import { join } from 'node:path';
import type { OpenOperations } from '../../src/operations/index.js';
import { readJsonLines } from '../data/chat.js';
import { mean } from '../shared/report.js';
import type { Measure } from './measure.js';

interface Session {
  dialog: { id: string; text: string; persona_text?: string }[];
}

const SPEAKERS: Record<string, string> = { bot_0: 'Alex', bot_1: 'Robin' };

/** Whether a turn yields a memory, against the notes of Multi-Session Chat's crowd workers (Xu et al., CC BY). */
export async function scoreMsc(data: string, operations: OpenOperations, limit: number): Promise<Measure[]> {
  const sessions = [2, 3, 4].flatMap((number) =>
    readJsonLines<Session>(join(data, 'msc', `session-${number}.jsonl`)).slice(0, limit / 3),
  );
  const turns = [];
  for (const { dialog } of sessions) {
    const { memories } = await operations.extract({
      turns: dialog.map(({ id, text }) => ({ speaker: SPEAKERS[id] ?? id, text })),
    });
    for (const [index, { persona_text: noted = '' }] of dialog.entries()) {
      const claims = memories.filter(({ sources }) => sources?.[0]?.turn === index);
      turns.push({ noted: noted.trim(), kept: claims.map(({ content }) => content).join(' ') });
    }
  }

  const notable = turns.filter(({ noted }) => noted);
  const agreed = notable.filter(({ kept }) => kept);
  const passedOver = mean(turns.filter(({ noted }) => !noted).map(({ kept }) => Number(!kept)));
  const yielding = turns.filter(({ kept }) => kept).length;
  const n = turns.length;
  return [
    { measure: 'MSC: balanced accuracy', score: (agreed.length / notable.length + passedOver) / 2, n },
    { measure: 'MSC: F1', score: (2 * agreed.length) / (notable.length + yielding), n },
    {
      measure: 'MSC: token F1 of the text',
      score: mean(agreed.map(({ noted, kept }) => overlap(noted, kept))),
      n: agreed.length,
    },
  ];
}

function overlap(a: string, b: string): number {
  const [first, second] = [a, b].map((text) => new Set(text.toLowerCase().match(/\w+/g))) as [
    Set<string>,
    Set<string>,
  ];
  return (2 * [...first].filter((word) => second.has(word)).length) / (first.size + second.size);
}
