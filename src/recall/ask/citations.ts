import { sentenceStretches } from '../../english/prose.js';
import type { Binding } from '../../ledger/binding.js';
import { loadTurnsAround } from '../../ledger/episodes/read-episodes.js';
import type { View } from '../../ledger/memories.js';
import type { Episode } from '../../memory/records/episode.js';
import type { Evidence, Memory } from '../../memory/records/memory.js';
import type { AnswerSource } from '../../roles.js';
import { topicTerms } from '../../storage/search/words.js';
import type { SearchResult } from '../hits.js';
import type { Stretch } from '../passages.js';
import { type OutdatedSpan, readOutdatedSpans } from '../read-hits.js';

/** An item that the engine is shown, with the memory or the episode that it was made from. */
export type Citable = {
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

/** How much of the previous message is shown, from its end, where its question is. */
const REPLIED_CHARACTERS = 400;

/** Each hit's claim and the message that it came from, best first. Words that no longer hold are blanked out. */
export async function gatherCitables(
  binding: Binding,
  results: SearchResult[],
  wanted: Wanted,
): Promise<Citable[]> {
  const messages = results.map((result) => (wanted.withMessages ? messageOf(result) : undefined));
  const outdatedSpans = new Map<string, Map<string, OutdatedSpan[]>>();
  const subjects = results.map(({ hit }) => hit.subject ?? binding.subject);
  for (const subject of new Set(subjects)) {
    const own = messages.filter((_, index) => subjects[index] === subject);
    const episodeIds = own.flatMap((message) => message?.episode.id ?? []);
    outdatedSpans.set(subject, await readOutdatedSpans({ ...binding, subject }, episodeIds, wanted.view));
  }

  const citables = new Map<string, Citable>();
  const replaced = new Map<string | null, string>();
  const best = results[0]?.hit.score || 1;
  for (const [index, { hit, opponents = [] }] of results.entries()) {
    const { subject = binding.subject } = hit;
    const add = (citable: Citable): void => {
      const { item } = citable;
      if (!citables.has(item.id))
        citables.set(item.id, {
          ...citable,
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
    const outdated = (outdatedSpans.get(subject)?.get(episode.id) ?? []).filter(
      ({ start, end }) => start < shown.end && end > shown.start,
    );
    for (const { memory, wasTrue } of outdated) {
      if (wasTrue) replaced.set(memory.supersededBy, memory.claim);
      if (wasTrue && wanted.withHistory)
        add({ item: { ...claimItem(memory), outdated: true }, memory, caveats: [] });
    }
    const item = await messageItem({ ...binding, subject }, episode, shown, outdated);
    if (/[\p{L}\p{N}]/u.test(item.text)) add({ item, episode, offset: shown.start, caveats });
  }
  for (const { item } of citables.values()) item.replaces = replaced.get(item.id);
  return withHandles([...citables.values()]);
}

function withHandles(citables: Citable[]): Citable[] {
  const handles = new Map(citables.map(({ item }, index) => [item.id, `f${index + 1}`]));
  return citables.map((citable) => {
    const disputes = citable.memory?.disputedWith.flatMap((id) => handles.get(id) ?? []);
    return { ...citable, item: { ...citable.item, id: handles.get(citable.item.id) as string, disputes } };
  });
}

function messageOf({ source }: SearchResult): { episode: Episode; shown: Stretch } | undefined {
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
  outdatedSpans: OutdatedSpan[],
): Promise<AnswerSource> {
  const { id, speaker, role, origin, at, document } = episode;
  // Outdated words become spaces, which keeps the offsets. A line break ends the run, or the words after it
  // would read as indented code.
  const text = outdatedSpans.reduce(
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
    // A document is marked as imported, because the engine gives less weight to text that is only quoted.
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

/** The words behind the cited items: a claim's latest evidence, or the sentence of a message that answers. */
export function citationsOf(cited: Citable[], question: string, answer: string): Evidence[] {
  const all = cited.flatMap((citable) =>
    (citable.memory ? citable.memory.evidence.slice(0, 1) : quoteOf(citable, question, answer)).map(
      (evidence) => ({ ...evidence, ...(citable.subject && { subject: citable.subject }) }),
    ),
  );
  const overlap = (a: Evidence, b: Evidence): boolean =>
    a.episodeId === b.episodeId && a.start < b.end && b.start < a.end;
  return all.filter((evidence, index) => !all.slice(0, index).some((earlier) => overlap(earlier, evidence)));
}

function quoteOf(
  { item, episode, offset }: Citable & { memory?: undefined },
  question: string,
  answer: string,
): Evidence[] {
  const [asked, answered] = [new Set(topicTerms(question)), new Set(topicTerms(answer))];
  const sentences = sentenceStretches(item.text).map((stretch) => {
    const terms = [...new Set(topicTerms(item.text.slice(stretch.start, stretch.end)))];
    // A word of the answer outweighs all those of the question.
    const score = terms.reduce(
      (sum, term) => sum + (asked.has(term) ? 1 : answered.has(term) ? asked.size + 1 : 0),
      0,
    );
    return { ...stretch, score };
  });
  const [best] = sentences.sort((a, b) => b.score - a.score);
  if (!best) return [];
  const [start, end] = [offset + best.start, offset + best.end];
  const { id: episodeId, externalId, conversation, speaker, at, origin, text, document } = episode;
  const quote = text.slice(start, end);
  return [
    {
      episodeId,
      externalId,
      conversation,
      quote,
      start,
      end,
      speaker,
      at,
      origin,
      context: false,
      ...(document && { document }),
    },
  ];
}
