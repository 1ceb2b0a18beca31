import { interleave } from '../../memory/collections.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import { subjectsRead, type Workspace } from '../../workspace.js';
import type { Finding } from '../hits/gather-hits.js';
import { search } from '../recall.js';
import type { ContextResult, Hit, ParsedContextOptions } from '../recall-schemas.js';
import { episodeLine, memoryLine } from './lines.js';
import { type Budget, type Line, Sheet } from './sheet.js';
import { type Point, surfacePoints } from './surface-points.js';

const DEFAULT_TOKENS = 2_000;

/** A short claim with its date. It sets how many hits are worth fetching for a budget. */
const TOKENS_PER_HIT = 30;
const MOST_HITS = 300;

/** What answers the question comes first, but this share of the budget is kept for the surface. */
const SURFACE_SHARE = 0.15;

/** The best memories are shown with the message that they came from, where it says more than they quote. */
const SHOWN_WITH_SOURCE = 5;
const MORE_THAN_QUOTED = 1.5;

/** Fits the surface and what a query recalls into a budget, in whole items. */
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
  // Every line has a label or none does, so that no one's own words can pass for another subject's.
  const labelled = (subject: string, line: Line): Line =>
    subjects.length > 1 ? { ...line, text: `[${subject}] ${line.text}` } : line;
  const [{ findings, notices }, ...surfaces] = await Promise.all([
    search(workspace, query, { ...options, limit }),
    ...subjects.map(async (reader) =>
      (await surfacePoints(reader, options)).map((point) => ({
        ...point,
        line: labelled(reader.subject, point.line),
      })),
    ),
  ]);
  const points = interleave(surfaces);

  const sheet = new Sheet();
  const hits: Hit[] = [];
  const told = new Set<string>();
  const sources = new Set<string>();
  const tellPoint = ({ line, memories }: Point, within: Budget): void => {
    if (memories.length > 0 && memories.every(({ id }) => told.has(id))) return;
    if (sheet.add(line, within)) for (const { id } of memories) told.add(id);
  };

  const kept = Math.min(
    SURFACE_SHARE,
    estimateTokens(points.map(({ line }) => line.text).join('\n- ')) / tokens,
  );
  findings.forEach((finding, place) => {
    if (misleads(finding)) return;
    // The best hit may take the surface's room too.
    const within =
      hits.length === 0 ? budget : { tokens: tokens * (1 - kept), characters: characters * (1 - kept) };
    const { subject = workspace.subject } = finding.hit;
    const line = labelled(subject, lineOf(finding));
    if (!sheet.add(line, within)) return;
    hits.push(finding.hit);
    if (finding.hit.type === 'memory') told.add(finding.hit.memory.id);
    const source = place < SHOWN_WITH_SOURCE ? sourceLine(finding) : undefined;
    if (source?.episode && !sources.has(source.episode.id) && sheet.add(labelled(subject, source), within)) {
      sources.add(source.episode.id);
    }
  });
  for (const point of points) tellPoint(point, budget);

  const text = sheet.render();
  return { text, tokens: estimateTokens(text), hits, notices };
}

/** Words that no longer hold are worth a reader's attention only when the query is about them. */
function misleads({ hit, incidental = false }: Finding): boolean {
  return hit.type === 'episode' && hit.outdated && incidental;
}

function lineOf({ hit, opponents, outdatedQuotes = [] }: Finding): Line {
  return hit.type === 'memory'
    ? memoryLine(hit.memory, opponents)
    : episodeLine(hit.episode, hit.text, outdatedQuotes);
}

function sourceLine({ hit, source }: Finding): Line | undefined {
  if (hit.type !== 'memory' || !source) return undefined;
  const excerpt = source.excerpt();
  return excerpt.length > hit.text.length * MORE_THAN_QUOTED
    ? episodeLine(source.episode, excerpt, source.outdatedQuotes)
    : undefined;
}
