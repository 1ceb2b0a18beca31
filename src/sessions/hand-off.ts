import { type Binding, nowMs, writeScope } from '../ledger/binding.js';
import type { Episode } from '../memory/records/episode.js';
import { DAY_MS } from '../memory/time.js';
import type { Line, Section } from '../recall/context-text.js';
import { oneLine } from './one-line.js';
import { specificWords } from './prompt-words.js';
import { type PastSession, recentSessions } from './recent-sessions.js';
import { describeFailure } from './work-state.js';

/** After this long, open to-dos and failing commands have been dealt with or given up. */
const TASK_STATE_MS = 30 * DAY_MS;

/** Sessions that are closer than this were part of one day's work, each on its own branch. */
const PARALLEL_MS = DAY_MS / 2;

const MOST = { sessions: 5, others: 3, files: 12, todos: 10 };
const LONGEST = { request: 400, reply: 900, summary: 160 };

/** A last reply that is shorter than this is a farewell, and the one before says where things stand. */
const SHORT_REPLY = 200;

/** One item of a hand-off, with the messages that it shows whole. */
export interface HandOffItem {
  line: Line;
  shows: Episode[];
}

export interface Workplace {
  /** The session that is being told. */
  conversation?: string;
  branch?: string;
  /** Set where the scope may hold several projects. Only sessions that ran in this folder then count. */
  folder?: string;
}

/** Where the work stopped: the last session on this branch, or else the last of all, then a line for each of a few others. */
export async function readHandOff(
  reader: Binding,
  { conversation, branch, folder }: Workplace,
): Promise<HandOffItem[]> {
  const binding = { ...reader, scope: writeScope(reader) };
  const except = conversation === undefined ? [] : [conversation];
  const filter = { limit: MOST.sessions, except, where: { ...(folder && { cwd: folder }) } };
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
  const others = sessions.filter((session) => session !== lead && session !== since).slice(0, MOST.others);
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
    const longest = episode.role === 'user' ? LONGEST.request : LONGEST.reply;
    return item(
      `${label}: ${oneLine(episode.text, longest)}`,
      episode.text.length <= longest ? [episode] : [],
    );
  };

  const request = requestOf(session);
  // Of each turn, only the agent's last words: the others narrate its steps.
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
      ? [item(`Files edited: ${some(state.files.toReversed(), MOST.files, ', ')}`)]
      : []),
    ...(todos.length > 0
      ? [
          item(
            `Open to-dos: ${some(
              todos.map(({ text }) => text),
              MOST.todos,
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
  const request = oneLine((requestOf(session) ?? session.last).text, LONGEST.summary);
  const text = `${whenAndWhere(session)}: ${request}${left.length > 0 ? ` (left ${left.join(' and ')})` : ''}`;
  return { line: { section: 'sessions', text }, shows: [] };
}

/** The first prompt that names something, since a session may open with "hi" or "continue". */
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

function some(items: string[], most: number, separator: string): string {
  const more = items.length > most ? [`and ${items.length - most} more`] : [];
  return [...items.slice(0, most), ...more].join(separator);
}

function timeOf(episode: Episode | undefined): number {
  return Date.parse(episode?.at ?? episode?.recordedAt ?? '');
}
