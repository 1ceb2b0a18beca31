import { type Binding, nowMs, writeScope } from '../ledger/binding.js';
import type { Episode } from '../memory/records/episode.js';
import { DAY_MS } from '../memory/time.js';
import type { Line, Section } from '../recall/context-text.js';
import { specificWords } from './prompt-words.js';
import { type PastSession, recentSessions } from './recent-sessions.js';
import { shortenLine } from './shorten-line.js';
import { describeFailure } from './work-state.js';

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

function inFull(session: PastSession, section: Section, now: number): HandOffItem[] {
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
  return [
    item(`Session: ${whenAndWhere(session)}`),
    ...(request ? [quote('Request', request)] : []),
    ...closing.map((turn) => quote(labelOf(turn), turn)),
    ...(state.files.length > 0
      ? [item(`Files edited: ${joinFirst(state.files.toReversed(), MAX_ITEMS.files, ', ')}`)]
      : []),
    ...(todos.length > 0
      ? [
          item(
            `Open to-dos: ${joinFirst(
              todos.map(({ text }) => text),
              MAX_ITEMS.todos,
              '; ',
            )}`,
          ),
        ]
      : []),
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
export function requestOf({ messages }: PastSession): Episode | undefined {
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
