import { nameKey } from '../../../../memory/records/statement.js';
import { describeTime } from '../../../../memory/time.js';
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

/** The user message of an extraction. Every heading is the host's; no text from a user can make or close one. */
export function renderBriefing(briefing: Briefing): string {
  const entityIds = new Map([...briefing.entities].map(([id, { name }]) => [nameKey(name), id]));
  const entities = [...briefing.entities].map(
    ([id, { name, type }]) => `${inline(id)}: ${inline(name)} (${type})`,
  );
  const memories = [...briefing.memories].map(([id, { statement, saidOn }]) => {
    const entityId = statement.entity && entityIds.get(nameKey(statement.entity));
    const notes = [
      typeOfMemory(statement, briefing.registry),
      statement.predicate,
      saidOn,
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

function renderEpisodes(
  { context, passages }: Pick<Briefing, 'context' | 'passages'>,
  entityIds: Map<string, string>,
): string {
  const [firstId] = passages.keys();
  let previous: Passage | undefined;
  function render(passage: Passage, id?: string): string {
    const { episode, text } = passage;
    const speaker = isFirstHand(passage) ? speakerOf(passage) : undefined;
    const attributes = Object.entries({
      id,
      speaker,
      entity_id: speaker && entityIds.get(nameKey(speaker)),
      from: SOURCES[episode.origin],
      time: previous && id !== firstId && timeOf(previous) === timeOf(passage) ? undefined : timeOf(passage),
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

function timeOf({ episode: { at } }: Passage): string {
  return at === null ? 'unknown' : describeTime(at);
}

function section(name: string, lines: string[]): string {
  return [`<${name}>`, ...lines, `</${name}>`].join('\n');
}

function inline(text: string): string {
  return escapeXml(oneLine(text));
}
