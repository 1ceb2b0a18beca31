import { sentenceStretches } from '../english/prose.js';
import { loadEpisodes } from '../ledger/episodes/read-episodes.js';
import { listMemories } from '../ledger/listings.js';
import type { View } from '../ledger/memories.js';
import type { CitedPoint } from '../ledger/surfaces.js';
import { interleave } from '../memory/collections.js';
import { filtersOf, isFiltered } from '../memory/records/filters.js';
import type { Memory } from '../memory/records/memory.js';
import { nameKey } from '../memory/records/statement.js';
import {
  CAUTION_WORDS,
  cautionsOf,
  isEssential,
  MEMORIES_LISTED,
  pointOf,
} from '../memory/records/surface.js';
import { estimateTokens } from '../memory/text/tokens.js';
import { UNNAMED_USER } from '../memory/vocabulary.js';
import { subjectsRead, type Workspace } from '../workspace.js';
import { type Budget, ContextText, dayOf, episodeLine, type Line, memoryLine } from './context-text.js';
import type { HitSource, SearchResult } from './hits.js';
import { withinSize } from './passages.js';
import { readOutdatedSpans } from './read-hits.js';
import { readSurface } from './read-surface.js';
import { search, timesOf } from './recall.js';
import type { ContextResult, Hit, ParsedContextOptions } from './recall-schemas.js';

const DEFAULT_TOKENS = 2_000;

/** The size of a short claim with its date. It sets how many hits are worth fetching for a budget. */
const TOKENS_PER_HIT = 30;
const MOST_HITS = 300;

/** Hits come first, but up to this share of the budget is kept for the points that bear on every query. */
const SURFACE_SHARE = 0.15;

/** The best memories are shown with the message that they came from, where it says more than they quote. */
const SHOWN_WITH_SOURCE = 5;
const MORE_THAN_QUOTED = 1.5;

/** How many characters of the question before a reply are shown, from its end. */
const LONGEST_QUESTION = 200;

/** Fits what a query recalls, and the surface, into a budget, in whole items. */
export async function buildContext(
  workspace: Workspace,
  query: string,
  options: ParsedContextOptions = {},
): Promise<ContextResult> {
  const { tokens = DEFAULT_TOKENS, characters = Number.POSITIVE_INFINITY } = options;
  const budget: Budget = { tokens, characters };
  const { limit = Math.min(MOST_HITS, 5 + Math.ceil(Math.min(tokens, characters / 4) / TOKENS_PER_HIT)) } =
    options;
  const subjects = subjectsRead(workspace);
  // With several subjects every line is labelled, so that a text can't imitate another subject's label.
  const labelled = (line: Line, subject = workspace.subject): Line =>
    subjects.length > 1 ? { ...line, text: `[${subject}] ${line.text}` } : line;
  const [{ results, notices }, ...surfaces] = await Promise.all([
    search(workspace, query, { ...options, limit }),
    ...subjects.map(async (reader) =>
      (await surfacePoints(reader, options)).map((point) => ({
        ...point,
        line: labelled(point.line, reader.subject),
      })),
    ),
  ]);
  const questions = await questionLines(workspace, results, timesOf(options));
  const points = interleave(surfaces);
  const standing = points.filter((point) => bearsOnEveryQuery(point, workspace.speaker));
  const kept = Math.min(
    SURFACE_SHARE,
    estimateTokens(standing.map(({ line }) => line.text).join('\n- ')) / tokens,
  );
  const besideSurface = { tokens: tokens * (1 - kept), characters: characters * (1 - kept) };

  const contextText = new ContextText();
  const hits: Hit[] = [];
  const shown = new Set<string>();
  const addMessage = (source: HitSource, subject: string | undefined, within: Budget): boolean => {
    const { episode, excerpt, outdatedQuotes, repliesTo = '' } = source;
    const line = labelled(episodeLine(episode, excerpt(), outdatedQuotes), subject);
    if (!contextText.add(line, within)) return false;
    shown.add(episode.id);
    const question = shown.has(repliesTo) ? undefined : questions.get(repliesTo);
    if (question) contextText.add(labelled(question, subject), within);
    return true;
  };

  let isFull = false;
  for (const [place, { hit, source, opponents }] of results.entries()) {
    // Words that no longer hold are worth a reader's attention only when the query is about them.
    if (hit.type === 'episode' && hit.outdated && source?.incidental) continue;
    // The best hit may take the surface's room too.
    const within = hits.length === 0 ? budget : besideSurface;
    const fits =
      hit.type === 'memory'
        ? contextText.add(labelled(memoryLine(hit.memory, opponents), hit.subject), within)
        : addMessage(source as HitSource, hit.subject, within);
    isFull ||= !fits;
    if (!fits) continue;
    hits.push(hit);
    if (hit.type !== 'memory') continue;
    shown.add(hit.memory.id);
    if (source && place < SHOWN_WITH_SOURCE && source.excerpt().length > hit.text.length * MORE_THAN_QUOTED)
      addMessage(source, hit.subject, within);
  }

  // The rest of the surface only fills room that the query has no use for.
  const isCrowded = hits.length > 0 && (isFull || (options.limit === undefined && results.length === limit));
  for (const { line, memories } of isCrowded ? standing : new Set([...standing, ...points])) {
    if (memories.length > 0 && memories.every(({ id }) => shown.has(id))) continue;
    if (contextText.add(line, budget)) for (const { id } of memories) shown.add(id);
  }

  const text = contextText.render();
  return { text, tokens: estimateTokens(text), ...withinSize({ hits, notices }) };
}

/** Rules, warnings, identity, health and the asker's own preferences. Other points are recalled when they come up. */
function bearsOnEveryQuery({ memories }: Point, asker: string | undefined): boolean {
  const askers = [UNNAMED_USER, asker ?? UNNAMED_USER].map(nameKey);
  const isOwnPreference = ({ kind, entity }: Memory): boolean =>
    kind === 'preference' && askers.includes(nameKey(entity ?? UNNAMED_USER));
  return memories.some((memory) => isEssential(memory) || isOwnPreference(memory));
}

/** For the turns that the results reply to, by id, a line with only the question that ends each. */
async function questionLines(
  workspace: Workspace,
  results: SearchResult[],
  view: View,
): Promise<Map<string, Line>> {
  const lines = new Map<string, Line>();
  for (const reader of subjectsRead(workspace)) {
    const ids = results.flatMap(({ hit: { subject = workspace.subject }, source }) =>
      subject === reader.subject ? (source?.repliesTo ?? []) : [],
    );
    const [turns, outdatedSpans] = await Promise.all([
      loadEpisodes(reader, ids),
      readOutdatedSpans(reader, ids, view),
    ]);
    for (const turn of turns) {
      const { id, text } = turn;
      const { start, end } = closingQuestion(text);
      const outdated = (outdatedSpans.get(id) ?? []).filter((span) => span.start < end && span.end > start);
      const quotes = outdated.map((span) => text.slice(span.start, span.end));
      lines.set(
        id,
        episodeLine(turn, `${start > 0 ? '… ' : ''}${text.slice(start, end).toWellFormed()}`, quotes),
      );
    }
  }
  return lines;
}

/** Where the last run of questions in a text is. */
function closingQuestion(text: string): { start: number; end: number } {
  const end = Math.max(...[...'?？؟'].map((mark) => text.lastIndexOf(mark))) + 1;
  const earliest = Math.max(0, end - LONGEST_QUESTION);
  const tail = text.slice(earliest, end);
  const sentences = sentenceStretches(tail);
  const statement = sentences.findLastIndex(
    (sentence) => !/[?？؟]/.test(tail.slice(sentence.start, sentence.end)),
  );
  return { start: earliest + (sentences[statement + 1]?.start ?? 0), end };
}

/** A point of the surface, and the memories that it tells of. */
export interface Point {
  line: Line;
  memories: Memory[];
}

/** What a reader should know whatever the question is, the most important first. */
export async function surfacePoints(workspace: Workspace, options: ParsedContextOptions): Promise<Point[]> {
  if (options.surface === false || options.only === 'episodes') return [];
  const { now, asOf, knownAt } = timesOf(options);

  // The stored surface is unfiltered and current, so a filtered or dated read lists the latest claims instead.
  if (asOf !== undefined || knownAt !== undefined || isFiltered(options)) {
    const { items } = await listMemories(workspace, {
      now,
      asOf,
      knownAt,
      ...filtersOf(options),
      limit: MEMORIES_LISTED,
    });
    return items
      .filter(({ vitality }) => vitality !== 'dormant')
      .sort((a, b) => b.importance * b.strength - a.importance * a.strength)
      .map(claimPoint);
  }
  const clock = now === undefined ? workspace.clock : (): Date => new Date(now);
  return (await readSurface({ ...workspace, clock })).points.map(surfacePoint);
}

function claimPoint(memory: Memory): Point {
  const line = memoryLine(memory);
  const plain = !line.episode && line.section === 'memories';
  return { line: plain ? { ...line, section: 'surface' } : line, memories: [memory] };
}

function surfacePoint({ text, memories }: CitedPoint): Point {
  const [first] = memories;
  if (first && memories.length === 1 && pointOf(first).text === text) return claimPoint(first);
  const notes = [dayOf(memories), ...cautionsOf(memories).map((caution) => CAUTION_WORDS[caution])];
  return {
    line: { section: 'surface', text: `${text} (${notes.join('; ')})` },
    memories,
  };
}
