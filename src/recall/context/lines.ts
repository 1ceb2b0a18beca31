import { describePlace, type Episode } from '../../memory/records/episode.js';
import type { Memory } from '../../memory/records/memory.js';
import { CAUTION_WORDS } from '../../memory/records/surface.js';
import { contentStems } from '../../memory/text/spans.js';
import type { Line } from './sheet.js';

/** A claim with its date, and whatever a reader must know before relying on it. */
export function memoryLine(memory: Memory, opponents: Memory[] = []): Line {
  const { claim, kind, maturity, harmful, helpful, basis, disputed } = memory;
  if (maturity === 'anti_pattern') {
    const record = `marked harmful ${harmful} times and helpful ${helpful}`;
    return { section: 'warnings', text: `Following this rule has gone badly (${record}): ${claim}` };
  }
  const notes = [dayOf([memory])];
  const source = memory.evidence[0]?.document;
  if (source) notes.push(describePlace(source));
  if (basis === 'reported') notes.push('reported by an agent');
  if (basis === 'derived') notes.push('inferred');
  if (maturity === 'established' || maturity === 'proven') notes.push(maturity);
  if (memory.dateEstimated) notes.push('date estimated');
  if (memory.unverified) notes.push(CAUTION_WORDS.unverified);
  if (memory.questioned) notes.push(CAUTION_WORDS.questioned);
  if (disputed) notes.push(['DISPUTED', ...opponents.map((other) => `"${other.claim}"`)].join(' by '));
  const rules = basis === 'stated' || basis === 'imported' ? 'rules' : 'reportedRules';
  return { section: kind === 'rule' ? rules : 'memories', text: `${claim} (${notes.join('; ')})` };
}

export function episodeLine(episode: Episode, excerpt: string, outdatedQuotes: string[]): Line {
  const who = episode.document ? describePlace(episode.document) : speakerOf(episode);
  // A quote that the excerpt leaves out or cuts may still bear on it, so then the whole line is marked.
  const quotes = [...new Set(outdatedQuotes)];
  const rest = quotes.reduce((text, quote) => text.replace(quote, ''), excerpt);
  if (quotes.length > 0 && !(quotes.every((quote) => excerpt.includes(quote)) && contentStems(rest).size > 0))
    return { episode, text: `[outdated] ${who}: ${excerpt}` };
  const marked = quotes.reduce((text, quote) => text.replace(quote, () => `[outdated: ${quote}]`), excerpt);
  return { episode, text: `${who}: ${marked}` };
}

function speakerOf({ speaker, role }: Episode): string {
  return speaker === null || role === 'user' ? (speaker ?? role) : `${speaker} (${role})`;
}

/** The day on which any of some memories was last said, on the speaker's calendar. */
export function dayOf(memories: Memory[]): string {
  const lastDay = (times: string[]): string | undefined => times.sort().at(-1)?.slice(0, 10);
  const said = lastDay(memories.flatMap(({ evidence }) => evidence[0]?.at ?? []));
  return said ?? `recorded ${lastDay(memories.map(({ recordedAt }) => recordedAt))}`;
}
