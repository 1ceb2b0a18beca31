import type { SubjectMemory } from '../../src/index.js';
import type { Chat, ChatMessage } from '../data/chat.js';

export const YEAR_MS = 365 * 86_400_000;

export type Conversation = Chat['conversations'][number];

/**
 * Messages `from` up to `to` of an endless history. It goes through the chats again and again, each time with
 * other speakers and at an earlier date, so that a repeated message is still news.
 */
export function history(chats: Chat[], from: number, to: number): Conversation[] {
  const conversations: Conversation[] = [];
  for (let round = 0, seen = 0; seen < to; round++) {
    for (const chat of chats) {
      for (const { id, messages } of chat.conversations) {
        const wanted = messages.slice(Math.max(0, from - seen), Math.max(0, to - seen));
        seen += messages.length;
        if (wanted.length === 0) continue;
        conversations.push({
          id: `${round}/${chat.id}/${id}`,
          messages: wanted.map((message) => retold(message, round)),
        });
      }
    }
  }
  return conversations;
}

function retold(message: ChatMessage, round: number): ChatMessage {
  if (round === 0) return message;
  const at = new Date(Date.parse(message.at) - round * YEAR_MS).toISOString();
  return { ...message, name: `${message.name}${round}`, at };
}

/** Adds each conversation in one call: a batch of about twenty messages. */
export async function addAll(memory: SubjectMemory, conversations: Conversation[]): Promise<void> {
  for (const { id, messages } of conversations) await memory.add(messages, { conversation: id });
}

/** Up to `count` questions, spread evenly, about the chats that the first `size` messages come from. */
export function questionsAbout(chats: Chat[], size: number, count: number): string[] {
  const begun = new Set(history(chats, 0, size).map(({ id }) => id.split('/')[1]));
  const questions = chats.filter(({ id }) => begun.has(id)).flatMap((chat) => chat.questions);
  const step = Math.ceil(questions.length / count);
  return questions.filter((_, index) => index % step === 0).map(({ text }) => text);
}
