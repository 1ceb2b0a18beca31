import { join } from 'node:path';
import { type Chat, dayAfter, messagesOf, readJson } from './chat.js';

interface Sample {
  conversation: Record<
    string,
    string | { speaker: string; dia_id: string; text: string; blip_caption?: string }[]
  >;
  qa: { question: string; answer?: string | number; evidence: string[]; category: number }[];
}

const CATEGORIES = ['multi-hop', 'temporal', 'open-domain', 'single-hop', 'adversarial'];

/**
 * LoCoMo (Maharana et al., CC BY-NC 4.0): ten long chats between two people, with every question.
 * Question ids are those of the audit. Evidence ids that name no turn are dropped.
 */
export function loadLocomo(data: string): Chat[] {
  return readJson<Sample[]>(join(data, 'locomo', 'locomo10.json')).map(({ conversation, qa }, number) => {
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

/** Reads "1:56 pm on 8 May, 2023". */
function sessionTime(text: string): string {
  const [time, date] = text.split(' on ');
  return new Date(`${date} ${time} UTC`).toISOString();
}
