import { readFileSync } from 'node:fs';

export interface ChatMessage {
  id: string;
  role: 'user' | 'assistant';
  name?: string;
  content: string;
  at: string;
}

export interface Question {
  id: string;
  text: string;
  category: string;
  /** The ids of the messages that hold the answer. */
  evidence: string[];
  answer?: string;
}

/** One subject's history, and questions about it. Only `conversations` and a question's text reach the engine. */
export interface Chat {
  id: string;
  conversations: { id: string; messages: ChatMessage[] }[];
  questions: Question[];
  /** A day after the last message. */
  now: string;
}

export function messagesOf(chat: Pick<Chat, 'conversations'>): ChatMessage[] {
  return chat.conversations.flatMap(({ messages }) => messages);
}

export function dayAfter(conversations: Chat['conversations']): string {
  const latest = messagesOf({ conversations }).reduce((most, { at }) => Math.max(most, Date.parse(at)), 0);
  return new Date(latest + 86_400_000).toISOString();
}

export function readJson<Shape>(path: string): Shape {
  return JSON.parse(readFileSync(path, 'utf8'));
}

export function readJsonLines<Shape>(path: string): Shape[] {
  const lines = readFileSync(path, 'utf8').split('\n');
  return lines.filter((line) => line.trim() !== '').map((line) => JSON.parse(line));
}
