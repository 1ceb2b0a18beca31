import { nowMs } from '../ledger/binding.js';
import { measureUnbatched } from '../ledger/work/queue.js';
import type { Workspace } from '../workspace.js';

/** A call's instructions cost as much as dozens of messages, so it pays to gather about a session's worth. */
const MESSAGES = 50;
/** Longer than most pauses within a conversation. */
const QUIET_MS = 2 * 60_000;
/** For a trickle that is never quiet, and for a program that exits before each quiet spell is over. */
const LONGEST_WAIT_MS = 30 * 60_000;

/** How long new messages should still wait for others to share their batch. 0 when they are ready, or there are none. */
export async function batchWaitMs(workspace: Workspace): Promise<number> {
  const { engine, settings } = workspace;
  const { messages = MESSAGES, quietMs = engine.isMetered ? QUIET_MS : 0 } = settings.batch ?? {};
  if (quietMs === 0) return 0;
  const queue = await measureUnbatched(workspace, messages);
  if (!queue || queue.messages >= messages || queue.tokens >= engine.batchTokens) return 0;
  const now = nowMs(workspace);
  const readyAt = Math.min(queue.lastAt + quietMs, queue.firstAt + Math.max(quietMs, LONGEST_WAIT_MS));
  // A writer's clock may be ahead of ours.
  return Math.max(0, Math.min(readyAt - now, quietMs));
}
