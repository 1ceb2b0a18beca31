import { type Binding, nowMs } from '../ledger/binding.js';
import { liveEpisodes } from '../ledger/episodes/conversations.js';
import { toEpisode } from '../ledger/episodes/read-episodes.js';
import { metadataValueKey } from '../ledger/keys.js';
import { selectFrom } from '../ledger/queries.js';
import type { Episode } from '../memory/records/episode.js';
import { DAY_MS } from '../memory/time.js';
import { ALL_SCOPES, codingClients } from '../memory/vocabulary.js';
import { parseWorkState, WORK_STATE_ID, type WorkState } from './work-state.js';

/** Older sessions are not worth resuming, and the limit bounds the search. */
const MAX_AGE_MS = 120 * DAY_MS;

/** How many messages are read from each end of a session. */
const OPENING = 12;
const CLOSING = 40;

/** As much of a coding agent's session as a hand-off needs. */
export interface PastSession {
  conversation: string;
  /** Its first and last messages, in order. */
  messages: Episode[];
  last: Episode;
  /** The branch on which it ended. */
  branch: string | undefined;
  state: WorkState;
}

export interface SessionFilter {
  limit: number;
  /** Conversations to leave out. */
  except: string[];
  /** Metadata that one of a session's messages must have. */
  where: Record<string, string>;
}

/** The latest sessions in the binding's own scope, or in all, newest first. */
export async function recentSessions(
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
