import type { Binding } from '../ledger/binding.js';
import type { CodingSession } from '../memory/records/episode.js';
import { requestOf } from './hand-off.js';
import { recentSessions } from './recent-sessions.js';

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
