import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDate } from 'chrono-node';
import type { OpenOperations } from '../../src/operations/index.js';
import { mean } from '../shared/report.js';
import type { Measure } from './measure.js';

interface Case {
  Input: string;
  Context?: { ReferenceDateTime?: string };
  Results: { TypeName: string; Resolution?: { values: { value?: string; start?: string }[] } }[];
}

const TYPES = { dates: 'datetimeV2.date', ranges: 'datetimeV2.daterange' };

/** TEMPORAL on the cases of Microsoft's Recognizers-Text (MIT) that name one date or range, by its first day, beside chrono. */
export async function scoreRecognizers(data: string, operations: OpenOperations): Promise<Measure[]> {
  const text = readFileSync(join(data, 'recognizers', 'DateTimeModel.json'), 'utf8');
  const cases: Case[] = JSON.parse(text.trim());
  const measures = [];
  for (const [name, type] of Object.entries(TYPES)) {
    const scores = [];
    const peer = [];
    for (const { Input, Context, Results } of cases) {
      const today = Context?.ReferenceDateTime?.slice(0, 10);
      const days = (Results[0]?.Resolution?.values ?? []).flatMap(({ value, start }) => start ?? value ?? []);
      if (!today || Results.length !== 1 || Results[0]?.TypeName !== type) continue;
      if (!days.some((day) => /^\d{4}-/.test(day))) continue;
      const found = await operations.temporal({ today, event: { id: 'f1', text: Input }, known: [] });
      scores.push(Number(days.includes(found.event_date ?? '')));
      const parsed = parseDate(Input, { instant: new Date(`${today}T12:00Z`), timezone: 0 });
      peer.push(Number(days.includes(parsed?.toISOString().slice(0, 10) ?? '')));
    }
    measures.push({ measure: `Recognizers: ${name}`, score: mean(scores), n: scores.length });
    measures.push({ measure: 'The same, by chrono', score: mean(peer), n: peer.length });
  }
  return measures;
}
