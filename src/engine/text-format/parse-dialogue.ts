import { type Origin, UNNAMED_USER } from '../../memory/vocabulary.js';
import type { Turn } from '../operations.js';

const TURN = /^(\p{L}[\p{L}\p{M}\p{N}.'’_-]{0,39}(?: [\p{L}\p{M}\p{N}.'’_-]{1,39}){0,3})(?:: +|：)(.+)$/u;
const LOG_LEVEL = /^(?:trace|debug|info|notice|warn|warning|error|fatal)\b|(?:Error|Exception)$/i;
const FENCE = /^(?:```|~~~)/;

const ORIGINS = new Map<string, Origin>([
  ['assistant', 'model'],
  ['ai', 'model'],
  ['system', 'instruction'],
  ['tool', 'tool'],
]);

/** Reads `Name: words` lines. Logs, tables and code between them become turns of a tool that has no name. */
export function parseDialogue(lines: string[]): Turn[] {
  let fenced = false;
  const turns = lines.map((line): Turn => {
    if (FENCE.test(line)) fenced = !fenced;
    const [, speaker, text] = (!fenced && TURN.exec(line)) || [];
    if (!speaker || !text || LOG_LEVEL.test(speaker)) return { speaker: '', text: line, origin: 'tool' };
    const origin = ORIGINS.get(speaker.toLowerCase());
    return { speaker, text, ...(origin && { origin }) };
  });
  // Text that names no speaker at all is the user's.
  return turns.some(({ speaker }) => speaker) ? turns : [{ speaker: UNNAMED_USER, text: lines.join('\n') }];
}
