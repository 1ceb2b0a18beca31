import type { EpisodeRef } from '../formats/rules/rule-files.js';
import { loadTurnsAround } from '../ledger/episodes/read-episodes.js';
import { limits } from '../memory/limits.js';
import type { Episode } from '../memory/records/episode.js';
import type { Memory } from '../memory/records/memory.js';
import { stripRecalled } from '../memory/text/recalled-marker.js';
import { surfacePoints } from '../recall/context.js';
import { type Budget, ContextText, episodeLine, type Line, memoryLine } from '../recall/context-text.js';
import type { SearchResult } from '../recall/hits.js';
import { readOutdatedSpans } from '../recall/read-hits.js';
import { search } from '../recall/recall.js';
import type { Workspace } from '../workspace.js';
import { shortenLine } from './display.js';
import type { CurrentSession } from './hand-off.js';
import { asksToResume, isRelevant, specificWords } from './prompt-words.js';

/**
 * Claude Code shows its model only a preview of output over 10,000 characters. This leaves room for the enclosing JSON.
 */
const AT_START: Budget = { tokens: 2_250, characters: 9_000 };

/** Context added after the start accumulates in the conversation, so each addition is small. */
const LATER: Budget = { ...AT_START, tokens: 800 };

const MAX_ITEMS = { searched: 24, memories: 6, messages: 3 };

/** With vectors, a hit that is this similar to the prompt needs no word in common. */
const MIN_SIMILARITY = 0.45;

/** How many positions after an agent's message to search for the user's reply, and how much of the reply to show. */
const REPLY = { within: 12, longest: 400 };

const HAND_OFF = 'hand-off';

export interface Session extends CurrentSession {
  /** The ids of what the session has been given already, and still has in its context. */
  told: ReadonlySet<string>;
  /** Whether an item comes from a rule file that the client loads by itself. */
  hasLoaded?(item: EpisodeRef): boolean;
}

/** The event for which context is requested. Paths are relative to the project's root. */
export type Trigger =
  | { type: 'start'; isFresh: boolean }
  | { type: 'prompt'; prompt: string }
  | { type: 'files'; paths: string[] };

export interface SessionContext {
  /** Empty if there is nothing to add. */
  text: string;
  /** The ids of what the text contains. */
  told: string[];
}

/**
 * The context for a hook to add to a session: what is relevant to the trigger, and not in the session's context
 * already.
 */
export async function sessionContext(
  workspace: Workspace,
  session: Session,
  trigger: Trigger,
): Promise<SessionContext> {
  const builder = new ContextBuilder(workspace, session);
  if (trigger.type === 'start') {
    await builder.handOff({ isNeeded: trigger.isFresh });
    await builder.surface();
  } else if (trigger.type === 'files') {
    for (const path of trigger.paths) await builder.aboutFile(path);
  } else {
    const prompt = stripRecalled(trigger.prompt).slice(-limits.query);
    if (asksToResume(prompt)) await builder.handOff({ isNeeded: true });
    await builder.aboutPrompt(prompt);
  }
  return builder.result;
}

class ContextBuilder {
  readonly #text = new ContextText();
  readonly #told = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly session: Session,
  ) {}

  get result(): SessionContext {
    return { text: this.#text.render(), told: [...this.#told] };
  }

  /** Adds the hand-off, once for each session. After that, "continue" refers to the session's own work. */
  async handOff({ isNeeded }: { isNeeded: boolean }): Promise<void> {
    if (this.#hasGiven(HAND_OFF)) return;
    this.#told.add(HAND_OFF);
    if (!isNeeded) return;
    // Imported lazily, because it loads the secret scanners, which the prompt hook doesn't otherwise need.
    const { readHandOff } = await import('./hand-off.js');
    const items = await readHandOff(this.workspace, this.session);
    // Leave the rest of the budget for the surface.
    const budget = { tokens: AT_START.tokens * 0.6, characters: AT_START.characters * 0.6 };
    for (const { line, shows } of items)
      this.#add(
        line,
        shows.map(({ id }) => id),
        budget,
      );
  }

  async surface(): Promise<void> {
    for (const { line, memories } of await surfacePoints(this.workspace, {})) {
      if (memories.length > 0 && memories.every((memory) => this.#hasLoaded(memory))) continue;
      const changeIds = memories.map(({ changeId }) => changeId);
      if (!changeIds.every((id) => this.#hasGiven(id))) this.#add(line, changeIds, AT_START);
    }
  }

  async aboutFile(path: string): Promise<void> {
    const { results } = await search(this.workspace, path, { only: 'memories', limit: MAX_ITEMS.searched });
    for (const { hit, opponents } of results)
      if (hit.type === 'memory' && namesFile(wordingOf(hit.memory), path))
        this.#addMemory(hit.memory, opponents);
  }

  async aboutPrompt(prompt: string): Promise<void> {
    const words = specificWords(prompt);
    if (words.length === 0) return;
    const options = { limit: MAX_ITEMS.searched, exceptConversation: this.session.conversation };
    const { results } = await search(this.workspace, prompt, options);
    const room = { memories: MAX_ITEMS.memories, messages: MAX_ITEMS.messages };
    for (const result of results) {
      const { hit, opponents } = result;
      const isClose = (result.source?.similarity ?? 0) >= MIN_SIMILARITY;
      if (hit.type === 'memory' && (isClose || isRelevant(wordingOf(hit.memory), words))) {
        if (room.memories > 0 && this.#addMemory(hit.memory, opponents)) room.memories -= 1;
        continue;
      }
      // If the memory is not relevant, the message behind it may still be.
      const message = room.messages > 0 ? excerptOf(result) : undefined;
      if (message && (isClose || isRelevant(message.excerpt, words)))
        if (await this.#addMessage(message)) room.messages -= 1;
    }
  }

  #addMemory(memory: Memory, opponents: Memory[] | undefined): boolean {
    if (this.#hasLoaded(memory)) return false;
    const isOwn = memory.evidence.some(({ conversation }) => conversation === this.session.conversation);
    if (isOwn || memory.vitality === 'dormant' || this.#hasGiven(memory.changeId)) return false;
    return this.#add(memoryLine(memory, opponents), [memory.changeId], LATER);
  }

  /** An agent's message is added only together with the user's reply, since the user may have rejected what it says. */
  async #addMessage({ episode, excerpt, outdatedQuotes }: Excerpt): Promise<boolean> {
    if (this.session.hasLoaded?.(episode)) return false;
    if (
      this.#hasGiven(episode.id) ||
      episode.origin === 'tool' ||
      (episode.role !== 'user' && episode.role !== 'assistant')
    )
      return false;
    const line = episodeLine(episode, excerpt, outdatedQuotes);
    const reply = await replyTo(this.workspace, episode);
    if (!reply || this.#told.has(reply.id)) return this.#add(line, [episode.id], LATER);
    const replyLine = episodeLine(
      reply,
      shortenLine(reply.text, REPLY.longest),
      await outdatedIn(this.workspace, reply),
    );
    // The session has the reply already, so quote it beside the message that it answered.
    if (this.#hasGiven(reply.id))
      return this.#add(
        { ...line, text: `${line.text} (Answered by ${replyLine.text})` },
        [episode.id],
        LATER,
      );
    return this.#add([line, replyLine], [episode.id, reply.id], LATER);
  }

  #hasLoaded({ evidence }: Memory): boolean {
    return evidence.some((quote) => this.session.hasLoaded?.(quote));
  }

  #hasGiven(id: string): boolean {
    return this.#told.has(id) || this.session.told.has(id);
  }

  #add(lines: Line | Line[], ids: string[], budget: Budget): boolean {
    const fits = this.#text.add(lines, budget);
    if (fits) for (const id of ids) this.#told.add(id);
    return fits;
  }
}

interface Excerpt {
  episode: Episode;
  excerpt: string;
  outdatedQuotes: string[];
}

function excerptOf({ source }: SearchResult): Excerpt | undefined {
  return source && { ...source, excerpt: source.excerpt() };
}

function wordingOf({ claim, body }: Memory): string {
  return `${claim}\n${body ?? ''}`;
}

/**
 * Whether a text mentions a file, by the end of its path or by a parent folder. A plain word doesn't count as a path.
 */
function namesFile(text: string, path: string): boolean {
  return (text.match(/[\p{L}\p{N}_./@-]+/gu) ?? []).some((written) => {
    const name = written.replace(/^\.\/|\.+$/g, '');
    if (!/[./]|^\p{Lu}.*file$/u.test(name) || !/[\p{L}\p{N}]/u.test(name)) return false;
    const isFolder = name.includes('/') && `/${path}`.includes(`/${name.replace(/\/$/, '')}/`);
    return isFolder || `/${path}`.endsWith(`/${name}`) || name.endsWith(`/${path}`);
  });
}

async function replyTo(workspace: Workspace, episode: Episode): Promise<Episode | undefined> {
  if (episode.role !== 'assistant' || episode.conversation === null) return undefined;
  const turns = await loadTurnsAround(workspace, episode, { before: 0, after: REPLY.within });
  return turns.find(({ role }) => role === 'user');
}

/** The words of a message that no longer hold. */
async function outdatedIn(workspace: Workspace, { id, text }: Episode): Promise<string[]> {
  const spans = (await readOutdatedSpans(workspace, [id], {})).get(id) ?? [];
  return spans.map(({ start, end }) => text.slice(start, end));
}
