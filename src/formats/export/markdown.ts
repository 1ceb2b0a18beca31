import type { Binding } from '../../ledger/binding.js';
import { listMemories } from '../../ledger/listings.js';
import { selectFrom } from '../../ledger/queries.js';
import { everyItem } from '../../memory/collections.js';
import { dayOf, type Evidence, type Memory } from '../../memory/records/memory.js';
import { inertText } from '../../memory/text/inert-text.js';
import { GLOBAL_SCOPE, type Kind, kinds } from '../../memory/vocabulary.js';
import type { EpisodeRow } from '../../storage/tables.js';
import type { Rendering } from './export-format.js';

const PAGE = 200;

const HEADINGS: Record<Kind, string> = {
  fact: 'Facts',
  event: 'Events',
  relation: 'Relations',
  preference: 'Preferences',
  constraint: 'Constraints',
  decision: 'Decisions',
  working_assumption: 'Working assumptions',
  open_question: 'Open questions',
  lesson: 'Lessons',
  rule: 'Rules',
  insight: 'Insights',
  summary: 'Summaries',
};

/** Current memories by kind, then past ones, then the conversations that they came from. */
export function renderMarkdown(binding: Binding): Rendering {
  async function* pieces(): Rendering['pieces'] {
    yield {
      text: `# Memory of ${inline(binding.subject)}\n\nExported on ${day(binding.clock().toISOString())}.\n`,
    };
    for (const kind of kinds)
      yield* section(HEADINGS[kind], memoriesOf(binding, { kinds: [kind] }), isCurrent);
    yield* section('No longer current', memoriesOf(binding, { all: true }), (memory) => !isCurrent(memory));
    yield* conversations(binding);
  }
  return { total: null, pieces: pieces() };
}

function isCurrent({ current, stale }: Memory): boolean {
  return current && !stale;
}

export function memoriesOf(
  binding: Binding,
  filter: { kinds?: Kind[]; all?: boolean },
): AsyncGenerator<Memory> {
  return everyItem((cursor) => listMemories(binding, { ...filter, limit: PAGE, cursor }));
}

async function* section(
  heading: string,
  memories: AsyncIterable<Memory>,
  wanted: (memory: Memory) => boolean,
): Rendering['pieces'] {
  let opening = `\n## ${heading}\n\n`;
  for await (const memory of memories) {
    if (!wanted(memory)) continue;
    yield { text: opening + describe(memory), counts: 'memory' };
    opening = '';
  }
}

function describe(memory: Memory): string {
  const { claim, body, state, scope, basis, validTo, disputed, stale, evidence } = memory;
  const from = dayOf(memory);
  const notes = [
    from && `from ${from}`,
    validTo && `until ${day(validTo)}`,
    state !== 'active' && state,
    disputed && 'disputed',
    memory.questioned && 'questioned',
    memory.unverified && 'unverified',
    stale && 'stale',
    basis !== 'stated' && basis,
    scope !== GLOBAL_SCOPE && `in ${inline(scope)}`,
  ].filter(Boolean);
  const lines = [`- ${inline(claim)}${notes.length > 0 ? ` *(${notes.join(', ')})*` : ''}`];
  if (body) lines.push(`  - ${inline(body)}`);
  return `${[...lines, ...evidence.map(cite)].join('\n')}\n`;
}

function cite({ quote, speaker, origin, at }: Evidence): string {
  const source = [inline(speaker ?? (origin === 'human' ? 'user' : origin)), at && day(at)].filter(Boolean);
  return `  - “${inline(quote)}” (${source.join(', ')})`;
}

async function* conversations(binding: Binding): Rendering['pieces'] {
  let previous: EpisodeRow | undefined;
  for (
    let page = await episodesAfter(binding);
    page.length > 0;
    page = await episodesAfter(binding, previous)
  ) {
    for (const episode of page) {
      const { conversation, speaker, role, at, text, metadata } = episode;
      let heading = previous ? '' : '\n## Conversations\n';
      if (conversation !== previous?.conversation) {
        heading += `\n### ${inline(String(JSON.parse(metadata).title ?? (conversation || 'Outside any conversation')))}\n`;
      }
      const when = at === null ? '' : `, ${day(at)} ${at.slice(11, 16)}`;
      const quoted = text.split(/\r\n?|\n/).map((line) => `> ${inline(line)}`.trimEnd());
      yield {
        text: `${heading}\n**${inline(speaker ?? role)}**${when}\n\n${quoted.join('\n')}\n`,
        counts: 'episode',
      };
      previous = episode;
    }
  }
}

function episodesAfter(binding: Binding, last?: EpisodeRow): Promise<EpisodeRow[]> {
  const { conversation = '', position = -1, id = '' } = last ?? {};
  return selectFrom(binding, 'episodes')
    .selectAll()
    .where('withdrawnAt', 'is', null)
    .where((row) =>
      row(row.refTuple('conversation', 'position', 'id'), '>', row.tuple(conversation, position, id)),
    )
    .orderBy('conversation')
    .orderBy('position')
    .orderBy('id')
    .limit(PAGE)
    .execute();
}

function day(time: string): string {
  return time.slice(0, 10);
}

/** Escapes users' text, so that it can't form a heading, a link, an image or HTML, or control a terminal. */
function inline(text: string): string {
  return inertText(text.replace(/[\p{Cc}\s]+/gu, ' '))
    .trim()
    .replace(/[\\`*[\]<]|(?<![\p{L}\p{N}])_|^[#>=~-]/gu, '\\$&');
}
