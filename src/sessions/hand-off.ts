import { type Binding, nowMs, writeScope } from '../ledger/binding.js';
import { liveEpisodes } from '../ledger/episodes/conversations.js';
import { toEpisode } from '../ledger/episodes/read-episodes.js';
import { metadataValueKey } from '../ledger/keys.js';
import { selectFrom } from '../ledger/queries.js';
import type { CodingSession, Episode } from '../memory/records/episode.js';
import { DAY_MS } from '../memory/time.js';
import { ALL_SCOPES, codingClients } from '../memory/vocabulary.js';
import type { ContextSection, Line } from '../recall/context-text.js';
import { shortenLine } from './display.js';
import { specificWords } from './prompt-words.js';
import { describeFailure, parseWorkState, WORK_STATE_ID, type WorkState } from './work-state.js';

/** After this long, a session's open to-dos and failing commands are assumed to be obsolete. */
const TASK_STATE_MS = 30 * DAY_MS;

/** Sessions on different branches within this time count as parallel work, so the newer is not shown in full. */
const PARALLEL_MS = DAY_MS / 2;

const MAX_ITEMS = { sessions: 5, others: 3, files: 12, todos: 10 };
const MAX_LENGTH = { request: 400, reply: 900, summary: 160 };

/** A last reply shorter than this is probably a sign-off, so the exchange before it is shown too. */
const SHORT_REPLY = 200;

/** One line of a hand-off, with the messages that it quotes in full. */
export interface HandOffItem {
  line: Line;
  shows: Episode[];
}

export interface CurrentSession {
  /** The current session, which is left out of its own hand-off. */
  conversation?: string;
  branch?: string;
  /** Set where the scope may hold several projects. Only sessions that ran in this folder then count. */
  folder?: string;
}

/**
 * Describes where the work stopped: the last session on this branch (or else the latest), and a line for a few others.
 */
export async function readHandOff(
  reader: Binding,
  { conversation, branch, folder }: CurrentSession,
): Promise<HandOffItem[]> {
  const binding = { ...reader, scope: writeScope(reader) };
  const except = conversation === undefined ? [] : [conversation];
  const filter = { limit: MAX_ITEMS.sessions, except, where: { ...(folder && { cwd: folder }) } };
  const sessions = await recentSessions(binding, filter);
  const [newest] = sessions;
  if (!newest) return [];

  const isOnBranch = (session: PastSession): boolean => session.branch === branch;
  const onBranch =
    branch === undefined
      ? undefined
      : (sessions.find(isOnBranch) ??
        (await recentSessions(binding, { ...filter, where: { ...filter.where, branch } })).find(isOnBranch));
  const lead = onBranch ?? newest;
  const since = timeOf(newest.messages[0]) - timeOf(lead.last) > PARALLEL_MS ? newest : undefined;
  const others = sessions
    .filter((session) => session !== lead && session !== since)
    .slice(0, MAX_ITEMS.others);
  const now = nowMs(binding);
  return [
    ...inFull(lead, 'handOff', now),
    ...(since ? inFull(since, 'otherBranch', now) : []),
    ...others.map((session) => inBrief(session, now)),
  ];
}

/** The latest sessions, each with what its hand-off would say. */
export async function listSessions(binding: Binding, limit: number): Promise<CodingSession[]> {
  return (await recentSessions(binding, { limit, except: [], where: {} })).map((session) => {
    const { conversation, branch = null, last, state } = session;
    return {
      conversation,
      scope: last.scope,
      branch,
      request: requestOf(session) ?? last,
      last,
      files: state.files.toReversed(),
      todos: state.todos.map(({ text }) => text),
      failing: state.failing.map(({ command }) => command),
    };
  });
}

function inFull(session: PastSession, section: ContextSection, now: number): HandOffItem[] {
  const { messages, state } = session;
  const item = (text: string, shows: Episode[] = []): HandOffItem => ({ line: { section, text }, shows });
  const quote = (label: string, episode: Episode): HandOffItem => {
    const longest = episode.role === 'user' ? MAX_LENGTH.request : MAX_LENGTH.reply;
    return item(
      `${label}: ${shortenLine(episode.text, longest)}`,
      episode.text.length <= longest ? [episode] : [],
    );
  };

  const request = requestOf(session);
  // Keep only the agent's last message of each turn. The earlier ones narrate its steps.
  const turns = messages.filter(
    ({ role }, index) => role === 'user' || messages[index + 1]?.role !== 'assistant',
  );
  const reply = turns.findLast(({ role }) => role === 'assistant');
  const closing = turns
    .slice(reply && reply.text.length < SHORT_REPLY ? -4 : -2)
    .filter((turn) => turn !== request);
  const labelOf = (turn: Episode): string =>
    turn === reply ? 'Last reply' : turn.role === 'user' ? 'Then the user' : 'Then the agent';

  const { todos, failing } = unfinished(session, now);
  const todoTexts = todos.map(({ text }) => text);
  return [
    item(`Session: ${whenAndWhere(session)}`),
    ...(request ? [quote('Request', request)] : []),
    ...closing.map((turn) => quote(labelOf(turn), turn)),
    ...(state.files.length > 0
      ? [item(`Files edited: ${joinFirst(state.files.toReversed(), MAX_ITEMS.files, ', ')}`)]
      : []),
    ...(todos.length > 0 ? [item(`Open to-dos: ${joinFirst(todoTexts, MAX_ITEMS.todos, '; ')}`)] : []),
    ...failing.map((failure) => item(`Failing command: ${describeFailure(failure)}`)),
  ];
}

function inBrief(session: PastSession, now: number): HandOffItem {
  const { todos, failing } = unfinished(session, now);
  const left = [
    ...(todos.length > 0 ? [`${todos.length} open to-do${todos.length > 1 ? 's' : ''}`] : []),
    ...(failing.length > 0 ? ['a failing command'] : []),
  ];
  const request = shortenLine((requestOf(session) ?? session.last).text, MAX_LENGTH.summary);
  const text = `${whenAndWhere(session)}: ${request}${left.length > 0 ? ` (left ${left.join(' and ')})` : ''}`;
  return { line: { section: 'sessions', text }, shows: [] };
}

/** The first prompt with a specific word, since a session may open with "hi" or "continue". */
function requestOf({ messages }: PastSession): Episode | undefined {
  const prompts = messages.filter(({ role }) => role === 'user');
  return prompts.find(({ text }) => specificWords(text).length > 0) ?? prompts[0];
}

function unfinished(
  { state, last }: PastSession,
  now: number,
): Pick<PastSession['state'], 'todos' | 'failing'> {
  return now - timeOf(last) > TASK_STATE_MS ? { todos: [], failing: [] } : state;
}

function whenAndWhere({ last, branch }: PastSession): string {
  return `${(last.at ?? last.recordedAt).slice(0, 10)}${branch === undefined ? '' : `, on branch ${branch}`}`;
}

function joinFirst(items: string[], max: number, separator: string): string {
  const more = items.length > max ? [`and ${items.length - max} more`] : [];
  return [...items.slice(0, max), ...more].join(separator);
}

function timeOf(episode: Episode | undefined): number {
  return Date.parse(episode?.at ?? episode?.recordedAt ?? '');
}

/** Older sessions are not worth resuming, and the limit bounds the search. */
const MAX_AGE_MS = 120 * DAY_MS;

/** How many messages are read from each end of a session. */
const OPENING = 12;
const CLOSING = 40;

/** As much of a coding agent's session as a hand-off needs. */
interface PastSession {
  conversation: string;
  /** Its first and last messages, in order. */
  messages: Episode[];
  last: Episode;
  /** The branch on which it ended. */
  branch: string | undefined;
  state: WorkState;
}

interface SessionFilter {
  limit: number;
  /** Conversations to leave out. */
  except: string[];
  /** Metadata that one of a session's messages must have. */
  where: Record<string, string>;
}

/** The latest sessions in the binding's own scope, or in all, newest first. */
async function recentSessions(
  binding: Binding,
  { limit, except, where }: SessionFilter,
): Promise<PastSession[]> {
  const { subject, scope } = binding;
  const wanted: [string, readonly string[]][] = [
    ['source', codingClients],
    ...Object.entries(where).map(([key, value]): [string, string[]] => [key, [value]]),
  ];
  const latest = selectFrom(binding, 'episodes')
    .select(['conversation', 'scope', 'saidAt'])
    .where('saidAt', '>', nowMs(binding) - MAX_AGE_MS)
    .$if(scope !== ALL_SCOPES, (query) => query.where('scope', '=', scope))
    .where('role', '!=', 'tool')
    // Leave out imported headless runs, which were not a person's sessions.
    .where('origin', '!=', 'tool')
    .where((episode) =>
      episode.and(
        wanted.map(([key, values]) =>
          episode(
            episode
              .selectFrom('episodeMetadata as label')
              .select('label.value')
              .where('label.subject', '=', subject)
              .whereRef('label.episodeId', '=', 'episodes.id')
              .where('label.key', '=', key),
            'in',
            values.map(metadataValueKey),
          ),
        ),
      ),
    )
    .orderBy('saidAt', 'desc')
    .limit(1);

  const sessions: PastSession[] = [];
  const passed = ['', ...except];
  // Each query continues from the time of the last, so no message is visited twice.
  for (let before = Number.MAX_SAFE_INTEGER; sessions.length < limit; ) {
    const row = await latest
      .where('saidAt', '<=', before)
      .where('conversation', 'not in', passed)
      .executeTakeFirst();
    if (!row) break;
    passed.push(row.conversation);
    before = row.saidAt as number;
    sessions.push(...(await loadSession({ ...binding, scope: row.scope }, row.conversation)));
  }
  return sessions;
}

async function loadSession(binding: Binding, conversation: string): Promise<PastSession[]> {
  const episodes = liveEpisodes(binding, conversation).where('scope', '=', binding.scope);
  const dialogue = episodes.where('role', 'in', ['user', 'assistant']);
  const closing = (await dialogue.orderBy('position', 'desc').limit(CLOSING).execute()).reverse();
  const opening = await dialogue
    .where('position', '<', closing[0]?.position ?? 0)
    .orderBy('position')
    .limit(OPENING)
    .execute();
  const state = await episodes.where('externalId', '=', WORK_STATE_ID).executeTakeFirst();
  const messages = [...opening, ...closing].map(toEpisode);
  const last = messages.at(-1);
  if (!last) return [];
  const { branch } = last.metadata;
  return [
    {
      conversation,
      messages,
      last,
      // Claude Code writes HEAD where there is no branch.
      branch: typeof branch === 'string' && branch !== 'HEAD' ? branch : undefined,
      state: parseWorkState(state?.text),
    },
  ];
}
