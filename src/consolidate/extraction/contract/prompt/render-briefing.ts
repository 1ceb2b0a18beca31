import { nameKey } from '../../../../memory/records/statement.js';
import type { Origin } from '../../../../memory/vocabulary.js';
import { escapeXml, oneLine } from '../../../../models/language/escape-text.js';
import { type Briefing, isFirstHand, type Passage, speakerOf } from '../briefing.js';
import { typeOfMemory } from '../memory-type.js';

const SOURCES: Record<Origin, string | undefined> = {
  human: undefined,
  import: 'imported note',
  model: 'assistant',
  tool: 'tool',
  instruction: 'system prompt',
};

const WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];

/** The user message of an extraction. Every heading is the host's; no text from a user can make or close one. */
export function renderBriefing(briefing: Briefing): string {
  const entityIds = new Map([...briefing.entities].map(([id, { name }]) => [nameKey(name), id]));
  const entities = [...briefing.entities].map(
    ([id, { name, type }]) => `${inline(id)}: ${inline(name)} (${type})`,
  );
  const memories = [...briefing.memories].map(([id, { statement }]) => {
    const entityId = statement.entity && entityIds.get(nameKey(statement.entity));
    const notes = [
      typeOfMemory(statement, briefing.registry),
      statement.predicate,
      entityId && `entity_id=${entityId}`,
    ];
    return inline(`${id} (${notes.filter(Boolean).join(', ')}): ${statement.claim}`);
  });
  return [
    section('entities', entities),
    section('stored_memories', memories),
    renderEpisodes(briefing, entityIds),
  ].join('\n\n');
}

/** The user message of the step for relations, which needs no ids but the episodes'. */
export function renderForRelations(briefing: Briefing): string {
  const known = [...briefing.entities.values()].map(({ name }) => inline(name));
  return [section('known_names', known), renderEpisodes(briefing)].join('\n\n');
}

function renderEpisodes(
  { context, passages }: Pick<Briefing, 'context' | 'passages'>,
  entityIds: Map<string, string> = new Map(),
): string {
  let previous: Passage | undefined;
  function render(passage: Passage, id?: string): string {
    const { episode, text } = passage;
    const speaker = isFirstHand(passage) ? speakerOf(passage) : undefined;
    const attributes = Object.entries({
      id,
      speaker,
      entity_id: speaker && entityIds.get(nameKey(speaker)),
      from: SOURCES[episode.origin],
      time: timeOf(episode.at),
      part: text.length < episode.text.length ? 'excerpt' : undefined,
    }).flatMap(([name, value]) => (value ? ` ${name}="${inline(value).replaceAll('"', '&quot;')}"` : []));
    const parted = previous && previous.episode.conversation !== episode.conversation;
    previous = passage;
    return `${parted ? '<another_conversation/>\n' : ''}<episode${attributes.join('')}><episode_content>${escapeXml(text.trim())}</episode_content></episode>`;
  }

  const earlier = context.map((passage) => render(passage));
  const episodes = [...passages].map(([id, passage]) => render(passage, id));
  return [
    ...(earlier.length > 0 ? [section('already_read', earlier)] : []),
    section('episodes', episodes),
  ].join('\n\n');
}

/** The speaker's own wall clock, with the weekday that "last Friday" needs. */
function timeOf(at: string | null): string {
  if (at === null) return 'unknown';
  return `${WEEKDAYS[new Date(at.slice(0, 10)).getUTCDay()]} ${at.slice(0, 16)}`;
}

function section(name: string, lines: string[]): string {
  return [`<${name}>`, ...lines, `</${name}>`].join('\n');
}

function inline(text: string): string {
  return escapeXml(oneLine(text));
}
