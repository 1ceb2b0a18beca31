import type { Episode } from '../../memory/records/episode.js';
import type { Predicate, Registry } from '../../memory/records/predicate.js';
import type { Statement } from '../../memory/records/statement.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import { type EntityType, UNNAMED_USER } from '../../memory/vocabulary.js';
import { headOf, packByTokens, piecesOf } from '../../models/language/prompt-text.js';

/** The part of an episode that a model is shown: all of it, unless it is long. */
export interface Passage {
  episode: Episode;
  /** Where `text` begins in the episode. */
  start: number;
  text: string;
}

export interface KnownMemory {
  id: string;
  statement: Statement;
  /** The day on which it was last said. */
  saidOn?: string;
}

export interface NamedEntity {
  name: string;
  type: EntityType;
}

/** What a model is shown for one extraction. The maps are keyed by the ids in the prompt, and a reply may use no others. */
export interface ExtractionInput {
  passages: Map<string, Passage>;
  /** Earlier turns, which help to understand the passages. They can't be a memory's only evidence. */
  context: Passage[];
  memories: Map<string, KnownMemory>;
  entities: Map<string, NamedEntity>;
  registry: Registry;
  /** The registered predicates, for the prompt. */
  predicates: Predicate[];
}

/** Words that a person said or chose to import, as opposed to an assistant's, a tool's or a prompt's. */
export function isFirstHand({ episode }: Pick<Passage, 'episode'>): boolean {
  return episode.origin === 'human' || episode.origin === 'import';
}

export function isMachineOutput({ episode }: Pick<Passage, 'episode'>): boolean {
  return episode.origin === 'tool' || episode.origin === 'instruction';
}

/** Whom "I" means in a first-hand passage. */
export function speakerOf({ episode }: Pick<Passage, 'episode'>): string {
  return episode.speaker ?? UNNAMED_USER;
}

export function allPassages({ context, passages }: Pick<ExtractionInput, 'context' | 'passages'>): Passage[] {
  return [...context, ...passages.values()];
}

export function speakersOf(passages: Passage[]): string[] {
  return [...new Set(passages.filter(isFirstHand).map(speakerOf))];
}

export function wholePassage(episode: Episode): Passage {
  return { episode, start: 0, text: episode.text };
}

/** How a reply may treat a stored memory. Only a property can be updated. */
export function typeOfMemory(
  { kind, predicate, objectEntity }: Statement,
  registry: Registry,
): 'property' | 'event' | 'relation' | 'rule' | 'derived' {
  const registered = registry(predicate);
  if (kind === 'rule') return 'rule';
  if (kind === 'insight' || kind === 'summary') return 'derived';
  if (registered?.edge) return 'relation';
  if (registered?.temporal || kind === 'event') return 'event';
  return objectEntity === undefined || registered ? 'property' : 'relation';
}

/**
 * How much is shown of an assistant's turn, of a tool's or a prompt's, and of an earlier turn. These seldom hold a
 * memory, so a long one is shortened.
 */
const TOKENS_SHOWN = { model: 400, other: 120, context: 120 };

/** Cuts a batch into what one call can read. Only a very long message makes more than one window. */
export function windowsOf(episodes: Episode[], tokens: number): Passage[][] {
  const passages = episodes.flatMap((episode) => {
    if (isFirstHand({ episode })) return split({ episode, start: 0, text: episode.text }, tokens);
    return headAndTail(
      episode,
      Math.min(tokens, TOKENS_SHOWN[episode.origin === 'model' ? 'model' : 'other']),
    );
  });
  return packByTokens(passages, tokens, ({ text }) => estimateTokens(text) - 1);
}

export function split({ episode, start, text }: Passage, tokens: number): Passage[] {
  let next = start;
  return piecesOf(text, tokens).map((piece) => {
    next += piece.length;
    return { episode, start: next - piece.length, text: piece };
  });
}

/** The end of a turn, which is what the next one answers. */
export function tailOf({ episode, start, text }: Passage, tokens: number = TOKENS_SHOWN.context): Passage {
  const kept = headOf([...text.slice(-tokens * 4)].reverse().join(''), tokens).length;
  const tail = text.slice(text.length - kept).replace(/^[\udc00-\udfff]/, '');
  return { episode, start: start + text.length - tail.length, text: tail };
}

function headAndTail(episode: Episode, tokens: number): Passage[] {
  const whole = { episode, start: 0, text: episode.text };
  if (estimateTokens(episode.text) <= tokens) return [whole];
  const head = headOf(episode.text, tokens / 2);
  const rest = { episode, start: head.length, text: episode.text.slice(head.length) };
  return [{ ...whole, text: head }, tailOf(rest, Math.floor(tokens / 2))];
}
