import { join } from 'node:path';
import { type Chat, dayAfter, messagesOf, readJson } from './chat.js';

interface Sample {
  conversation: Record<
    string,
    string | { speaker: string; dia_id: string; text: string; blip_caption?: string }[]
  >;
  qa: { question: string; answer?: string | number; evidence: string[]; category: number }[];
  observation: Record<string, Record<string, [text: string, turns: string | string[]][]>>;
}

/** A fact about a speaker that comes with the data set, and the turn that it was drawn from. */
export interface Observation {
  speaker: string;
  text: string;
  turn: string;
}

const CATEGORIES = ['multi-hop', 'temporal', 'open-domain', 'single-hop', 'adversarial'];

/**
 * LoCoMo (Maharana et al., CC BY-NC 4.0): ten long chats between two people, with every question.
 * Question ids are those of the audit. Evidence ids that name no turn are dropped.
 */
export function loadLocomo(data: string): Chat[] {
  return readSamples(data).map(({ conversation, qa }, number) => {
    const conversations = Object.entries(conversation).flatMap(([id, turns]) => {
      if (!Array.isArray(turns)) return [];
      const at = sessionTime(conversation[`${id}_date_time`] as string);
      const messages = turns.map(({ speaker, dia_id, text, blip_caption }) => ({
        id: dia_id,
        role: 'user' as const,
        name: speaker,
        content: blip_caption ? `${text} [image: ${blip_caption}]` : text,
        at,
      }));
      return [{ id, messages }];
    });
    const known = new Set(messagesOf({ conversations }).map(({ id }) => id));
    const questions = qa.map(({ question, answer, evidence, category }, index) => ({
      id: `locomo_${number}_qa${index}`,
      text: question,
      category: CATEGORIES[category - 1] as string,
      evidence: [...new Set(evidence.flatMap((ids) => ids.split(/[;,\s]+/)))].filter((id) => known.has(id)),
      answer: answer?.toString(),
    }));
    return { id: `locomo-${number}`, conversations, questions, now: dayAfter(conversations) };
  });
}

/** The observations of each chat, in the order of `loadLocomo`. */
export function loadObservations(data: string): Observation[][] {
  return readSamples(data).map(({ observation }) =>
    Object.values(observation)
      .flatMap((session) => Object.entries(session))
      .flatMap(([speaker, facts]) =>
        facts.map(([text, turns]) => ({ speaker, text, turn: String(turns).split(',')[0] as string })),
      ),
  );
}

function readSamples(data: string): Sample[] {
  return readJson(join(data, 'locomo', 'locomo10.json'));
}

/** Reads "1:56 pm on 8 May, 2023". */
function sessionTime(text: string): string {
  const [time, date] = text.split(' on ');
  return new Date(`${date} ${time} UTC`).toISOString();
}
