import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Chat, dayAfter, messagesOf, readJson } from './chat.js';

interface Batch {
  time_anchor: string | null;
  turns: { role: 'user' | 'assistant'; id: number; content: string; time_anchor?: string }[][];
}

type SourceIds = number | SourceIds[] | { [name: string]: SourceIds } | null | undefined;
type Probes = Record<string, { question: string; source_chat_ids?: SourceIds }[]>;

/** BEAM (Tavakoli et al., CC BY-SA 4.0): 100,000-token chats between a user and an assistant. */
export function loadBeam(data: string): Chat[] {
  const folders = readdirSync(join(data, 'beam')).filter((name) => /^\d+$/.test(name));
  return folders
    .sort((a, b) => Number(a) - Number(b))
    .map((folder) => {
      const conversations = readJson<Batch[]>(join(data, 'beam', folder, 'chat.json')).map(toConversation);
      const known = new Set(messagesOf({ conversations }).map(({ id }) => id));
      const probes = readJson<Probes>(join(data, 'beam', folder, 'probing_questions.json'));
      const questions = Object.entries(probes).flatMap(([category, list]) =>
        list.map(({ question, source_chat_ids }, index) => ({
          id: `beam_${folder}_${category}_${index}`,
          text: question,
          category,
          evidence: [...new Set(flatten(source_chat_ids))].filter((id) => known.has(id)),
        })),
      );
      return { id: `beam-${folder}`, conversations, questions, now: dayAfter(conversations) };
    });
}

function toConversation(batch: Batch, number: number): Chat['conversations'][number] {
  const turns = batch.turns.flat();
  const anchor = batch.time_anchor ?? turns.find((turn) => turn.time_anchor)?.time_anchor;
  const at = new Date(`${anchor?.replaceAll('-', ' ')} 12:00 UTC`).toISOString();
  const messages = turns.map(({ role, id, content }) => ({
    id: String(id),
    role,
    // The suffix is a label.
    content: content.replace(/\s*->->.*$/, ''),
    at,
  }));
  return { id: `batch-${number}`, messages };
}

function flatten(ids: SourceIds): string[] {
  return typeof ids === 'number' ? [String(ids)] : Object.values(ids ?? []).flatMap(flatten);
}
