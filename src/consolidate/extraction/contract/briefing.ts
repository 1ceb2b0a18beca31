import type { Episode } from '../../../memory/records/episode.js';
import type { Predicate, Registry } from '../../../memory/records/predicate.js';
import type { Statement } from '../../../memory/records/statement.js';
import { type EntityType, UNNAMED_USER } from '../../../memory/vocabulary.js';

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

/** All that a reply may refer to, each under the id by which it was shown. Any other id is an invention. */
export interface Briefing {
  passages: Map<string, Passage>;
  /** Earlier turns. They explain the passages, and support nothing by themselves. */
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

export function allPassages({ context, passages }: Pick<Briefing, 'context' | 'passages'>): Passage[] {
  return [...context, ...passages.values()];
}

export function speakersOf(passages: Passage[]): string[] {
  return [...new Set(passages.filter(isFirstHand).map(speakerOf))];
}

export function wholePassage(episode: Episode): Passage {
  return { episode, start: 0, text: episode.text };
}
