import type { Binding } from '../../ledger/binding.js';
import { loadTurnsAround } from '../../ledger/episodes/read-episodes.js';
import type { View } from '../../ledger/memories.js';
import type { Episode } from '../../memory/records/episode.js';
import type { Memory } from '../../memory/records/memory.js';
import type { AnswerSource } from '../../roles.js';
import type { Finding } from '../hits/gather-hits.js';
import type { Stretch } from '../passages.js';
import { type Lapse, readLapses } from './lapses.js';

/** What the engine is shown, and what stands behind it. */
export type Exhibit = {
  item: AnswerSource;
  caveats: string[];
  /** Whose it is, when several subjects are read. */
  subject?: string;
} & (
  | { memory: Memory; episode?: undefined }
  | {
      memory?: undefined;
      episode: Episode;
      /** Where the item's text begins in the episode's. */
      offset: number;
    }
);

interface Wanted {
  view: View;
  withMessages: boolean;
  /** Claims that a later value replaced are shown too, marked as outdated. */
  withHistory: boolean;
}

/** What matters of the message before is its end, where it asks. */
const REPLIED_CHARACTERS = 400;

/** Each hit's claim and the message that it came from, best first. Words that no longer hold are blanked out. */
export async function gatherExhibits(
  binding: Binding,
  findings: Finding[],
  wanted: Wanted,
): Promise<Exhibit[]> {
  const messages = findings.map((finding) => (wanted.withMessages ? messageOf(finding) : undefined));
  const lapses = new Map<string, Map<string, Lapse[]>>();
  const subjects = findings.map(({ hit }) => hit.subject ?? binding.subject);
  for (const subject of new Set(subjects)) {
    const own = messages.filter((_, index) => subjects[index] === subject);
    const episodeIds = own.flatMap((message) => message?.episode.id ?? []);
    lapses.set(subject, await readLapses({ ...binding, subject }, episodeIds, wanted.view));
  }

  const exhibits = new Map<string, Exhibit>();
  const replaced = new Map<string | null, string>();
  const best = findings[0]?.hit.score || 1;
  for (const [index, { hit, opponents = [] }] of findings.entries()) {
    const { subject = binding.subject } = hit;
    const add = (exhibit: Exhibit): void => {
      const { item } = exhibit;
      if (!exhibits.has(item.id))
        exhibits.set(item.id, {
          ...exhibit,
          subject: hit.subject,
          item: { ...item, score: hit.score / best },
        });
    };
    const sides = hit.type === 'memory' ? [hit.memory, ...opponents] : [];
    const caveats = caveatsOf(sides);
    for (const memory of sides) add({ item: claimItem(memory), memory, caveats });

    const message = messages[index];
    if (!message) continue;
    const { episode, shown } = message;
    const lapsed = (lapses.get(subject)?.get(episode.id) ?? []).filter(
      ({ start, end }) => start < shown.end && end > shown.start,
    );
    for (const { memory, wasTrue } of lapsed) {
      if (wasTrue) replaced.set(memory.supersededBy, memory.claim);
      if (wasTrue && wanted.withHistory)
        add({ item: { ...claimItem(memory), outdated: true }, memory, caveats: [] });
    }
    const item = await messageItem({ ...binding, subject }, episode, shown, lapsed);
    if (/[\p{L}\p{N}]/u.test(item.text)) add({ item, episode, offset: shown.start, caveats });
  }
  for (const { item } of exhibits.values()) item.replaces = replaced.get(item.id);
  return withHandles([...exhibits.values()]);
}

function withHandles(exhibits: Exhibit[]): Exhibit[] {
  const handles = new Map(exhibits.map(({ item }, index) => [item.id, `f${index + 1}`]));
  return exhibits.map((exhibit) => {
    const disputes = exhibit.memory?.disputedWith.flatMap((id) => handles.get(id) ?? []);
    return { ...exhibit, item: { ...exhibit.item, id: handles.get(exhibit.item.id) as string, disputes } };
  });
}

function messageOf({ source }: Finding): { episode: Episode; shown: Stretch } | undefined {
  const [episode, excerpt] = [source?.episode, source?.excerpt()];
  if (!episode || !excerpt) return undefined;
  const words = excerpt === episode.text ? excerpt : excerpt.replace(/^… | …$/g, '');
  const start = Math.max(0, episode.text.indexOf(words));
  return { episode, shown: { start, end: start + words.length } };
}

export function claimItem({
  id,
  kind,
  claim,
  evidence,
  entity,
  predicate,
  value,
  recordedAt,
  basis,
}: Memory): AnswerSource {
  const [latest] = evidence;
  return {
    id,
    text: claim,
    date: latest ? (latest.at ?? undefined) : recordedAt,
    origin: basis === 'imported' ? 'import' : 'human',
    statement: {
      kind,
      claim,
      entity: entity ?? undefined,
      predicate: predicate ?? undefined,
      value: value ?? undefined,
    },
  };
}

async function messageItem(
  binding: Binding,
  episode: Episode,
  shown: Stretch,
  lapses: Lapse[],
): Promise<AnswerSource> {
  const { id, speaker, role, origin, at, document } = episode;
  // A blank keeps the offsets. It ends in a line break, or the words after it would read as indented code.
  const text = lapses.reduce(
    (rest, { start, end }) => rest.slice(0, start) + '\n'.padStart(end - start) + rest.slice(end),
    episode.text,
  );
  const [previous] =
    episode.conversation === null ? [] : await loadTurnsAround(binding, episode, { before: 1, after: -1 });
  const isReply = previous !== undefined && (previous.speaker !== speaker || previous.role !== role);
  return {
    id,
    text: text.slice(shown.start, shown.end),
    speaker: speaker ?? role,
    date: at ?? undefined,
    // Quoted text is doubted, but a document was put there to be answered from.
    origin: document ? 'import' : origin,
    repliesTo: isReply ? previous.text.slice(-REPLIED_CHARACTERS) : undefined,
  };
}

function caveatsOf(sides: Memory[]): string[] {
  const caveats =
    sides.length > 1 ? [`This is disputed: ${sides.map(({ claim }) => `"${claim}"`).join(' against ')}`] : [];
  const [memory] = sides;
  if (memory?.questioned)
    caveats.push('This is questioned: a later message may have changed it, and awaits review.');
  if (memory?.unverified) caveats.push('This is unverified: its evidence may not say it.');
  if (memory?.dateEstimated) caveats.push('Its date is an estimate.');
  if (memory?.basis === 'reported') caveats.push('An agent reported this.');
  if (memory?.maturity === 'anti_pattern') caveats.push('Following this rule has gone badly.');
  return caveats;
}
