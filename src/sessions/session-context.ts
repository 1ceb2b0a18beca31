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
import type { Workplace } from './hand-off.js';
import { oneLine } from './one-line.js';
import { asksToResume, bearsOn, specificWords } from './prompt-words.js';

/** From 10,000 characters on, Claude Code shows its model only a preview. The rest is room for the JSON around the text. */
const AT_START: Budget = { tokens: 2_250, characters: 9_000 };

/** What is told later stays in the conversation for good, so each cue gets little. */
const LATER: Budget = { ...AT_START, tokens: 800 };

const MOST = { searched: 24, memories: 6, messages: 3 };

/** With vectors, a hit that is this similar to the prompt needs no word in common. */
const CLOSE_IN_MEANING = 0.45;

/** How many places after an agent's words the reply to them is looked for, and how much of it is shown. */
const REPLY = { within: 12, longest: 400 };

const HAND_OFF = 'hand-off';

export interface Session extends Workplace {
  /** The ids of what it has been told, which is still in its context. */
  told: ReadonlySet<string>;
  /** Tells the items of the rule files that its client loads by itself. */
  hasLoaded?(item: EpisodeRef): boolean;
}

/** Why a session may need telling. A file's path is from the project's folder. */
export type Cue =
  | { type: 'start'; isFresh: boolean }
  | { type: 'prompt'; prompt: string }
  | { type: 'files'; paths: string[] };

export interface SessionContext {
  /** Empty when there is nothing to tell. */
  text: string;
  /** The ids of what the text tells. */
  told: string[];
}

/** What a coding agent should be told unasked: only what bears on the cue, and nothing that it has in its context. */
export async function sessionContext(
  workspace: Workspace,
  session: Session,
  cue: Cue,
): Promise<SessionContext> {
  const telling = new Telling(workspace, session);
  if (cue.type === 'start') {
    await telling.handOff({ isNeeded: cue.isFresh });
    await telling.surface();
  } else if (cue.type === 'files') {
    for (const path of cue.paths) await telling.aboutFile(path);
  } else {
    const prompt = stripRecalled(cue.prompt).slice(-limits.query);
    if (asksToResume(prompt)) await telling.handOff({ isNeeded: true });
    await telling.aboutPrompt(prompt);
  }
  return telling.result;
}

class Telling {
  readonly #text = new ContextText();
  readonly #told = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly session: Session,
  ) {}

  get result(): SessionContext {
    return { text: this.#text.render(), told: [...this.#told] };
  }

  /** A session gets one at most. From then on, "continue" is about its own work. */
  async handOff({ isNeeded }: { isNeeded: boolean }): Promise<void> {
    if (this.#knows(HAND_OFF)) return;
    this.#told.add(HAND_OFF);
    if (!isNeeded) return;
    // It loads the rules for secrets, which a prompt's hook has no other need of.
    const { readHandOff } = await import('./hand-off.js');
    const items = await readHandOff(this.workspace, this.session);
    // The rest is for the surface.
    const budget = { tokens: AT_START.tokens * 0.6, characters: AT_START.characters * 0.6 };
    for (const { line, shows } of items)
      this.#tell(
        line,
        shows.map(({ id }) => id),
        budget,
      );
  }

  async surface(): Promise<void> {
    for (const { line, memories } of await surfacePoints(this.workspace, {})) {
      if (memories.length > 0 && memories.every((memory) => this.#hasLoaded(memory))) continue;
      const changeIds = memories.map(({ changeId }) => changeId);
      if (!changeIds.every((id) => this.#knows(id))) this.#tell(line, changeIds, AT_START);
    }
  }

  async aboutFile(path: string): Promise<void> {
    const { results } = await search(this.workspace, path, { only: 'memories', limit: MOST.searched });
    for (const { hit, opponents } of results)
      if (hit.type === 'memory' && namesFile(wordingOf(hit.memory), path))
        this.#tellMemory(hit.memory, opponents);
  }

  async aboutPrompt(prompt: string): Promise<void> {
    const words = specificWords(prompt);
    if (words.length === 0) return;
    const options = { limit: MOST.searched, outside: this.session.conversation };
    const { results } = await search(this.workspace, prompt, options);
    const room = { memories: MOST.memories, messages: MOST.messages };
    for (const result of results) {
      const { hit, opponents } = result;
      const isClose = (result.source?.similarity ?? 0) >= CLOSE_IN_MEANING;
      if (hit.type === 'memory' && (isClose || bearsOn(wordingOf(hit.memory), words))) {
        if (room.memories > 0 && this.#tellMemory(hit.memory, opponents)) room.memories -= 1;
        continue;
      }
      // A memory that says too little of the prompt may stand for a message that says more.
      const message = room.messages > 0 ? messageOf(result) : undefined;
      if (message && (isClose || bearsOn(message.excerpt, words)))
        if (await this.#tellMessage(message)) room.messages -= 1;
    }
  }

  #tellMemory(memory: Memory, opponents: Memory[] | undefined): boolean {
    if (this.#hasLoaded(memory)) return false;
    const isOwn = memory.evidence.some(({ conversation }) => conversation === this.session.conversation);
    if (isOwn || memory.vitality === 'dormant' || this.#knows(memory.changeId)) return false;
    return this.#tell(memoryLine(memory, opponents), [memory.changeId], LATER);
  }

  /** An agent's words go with the user's reply or not at all, since the reply may have turned them down. */
  async #tellMessage({ episode, excerpt, outdatedQuotes }: Excerpt): Promise<boolean> {
    if (this.session.hasLoaded?.(episode)) return false;
    if (
      this.#knows(episode.id) ||
      episode.origin === 'tool' ||
      (episode.role !== 'user' && episode.role !== 'assistant')
    )
      return false;
    const line = episodeLine(episode, excerpt, outdatedQuotes);
    const reply = await replyTo(this.workspace, episode);
    if (!reply || this.#told.has(reply.id)) return this.#tell(line, [episode.id], LATER);
    const replyLine = episodeLine(
      reply,
      oneLine(reply.text, REPLY.longest),
      await outdatedIn(this.workspace, reply),
    );
    // The reader has had the reply, but can't know what it answered.
    if (this.#knows(reply.id))
      return this.#tell(
        { ...line, text: `${line.text} (Answered by ${replyLine.text})` },
        [episode.id],
        LATER,
      );
    return this.#tell([line, replyLine], [episode.id, reply.id], LATER);
  }

  #hasLoaded({ evidence }: Memory): boolean {
    return evidence.some((quote) => this.session.hasLoaded?.(quote));
  }

  #knows(id: string): boolean {
    return this.#told.has(id) || this.session.told.has(id);
  }

  #tell(lines: Line | Line[], ids: string[], budget: Budget): boolean {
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

function messageOf({ source }: SearchResult): Excerpt | undefined {
  return source && { ...source, excerpt: source.excerpt() };
}

function wordingOf({ claim, body }: Memory): string {
  return `${claim}\n${body ?? ''}`;
}

/** Whether a text names a file by the end of its path, or a folder that holds it. A plain word names nothing. */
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
