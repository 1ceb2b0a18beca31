import { join } from 'node:path';
import { type Chat, type ChatMessage, dayAfter, readJsonLines } from './chat.js';

interface Row {
  question_id: string;
  question_type: string;
  question: string;
  answer: string | number;
  evidence_sessions: { date: string; turns: Pick<ChatMessage, 'role' | 'content'>[] }[];
}

const POOLS = 2;

/**
 * The evidence turns of LongMemEval (Wu et al., MIT), pooled so that other questions' evidence serves as
 * distractors. It checks ranking on a third kind of text; its scores are not LongMemEval scores.
 */
export function loadLongMemEval(data: string): Chat[] {
  const rows = rowsIn(data);
  return Array.from({ length: POOLS }, (_, pool) => {
    const pooled = rows.filter((_, index) => index % POOLS === pool);
    const sessions = pooled.map(conversationsOf);
    const questions = pooled.map((row, index) => ({
      id: row.question_id,
      text: row.question,
      category: row.question_type,
      evidence: (sessions[index] ?? []).flatMap(({ messages }) => messages.map(({ id }) => id)),
      answer: String(row.answer),
    }));
    return {
      id: `longmemeval-${pool}`,
      conversations: sessions.flat(),
      questions,
      now: dayAfter(sessions.flat()),
    };
  });
}

/** Each question with its own evidence alone. Those that the evidence doesn't answer have no `answer`. */
export function loadLongMemEvalApart(data: string): Chat[] {
  return rowsIn(data).map((row) => {
    const { question_id: id, question: text, question_type: category } = row;
    const conversations = conversationsOf(row);
    const answer = id.endsWith('_abs') ? undefined : String(row.answer);
    const questions = [{ id, text, category, evidence: [], answer }];
    return { id: `longmemeval-${id}`, conversations, questions, now: dayAfter(conversations) };
  });
}

function rowsIn(data: string): Row[] {
  return readJsonLines<Row>(join(data, 'longmemeval-evidence', 'questions.jsonl'));
}

/** Each turn stands alone: the turns between them are missing, and a neighbour would give the answer away. */
function conversationsOf({ question_id, evidence_sessions }: Row): Chat['conversations'] {
  return evidence_sessions.flatMap(({ date, turns }, session) =>
    turns.map(({ role, content }, turn) => {
      const id = `${question_id}-${session}-${turn}`;
      const at = new Date(`${date.replace(/ \(\w+\)/, '')} UTC`).toISOString();
      return { id, messages: [{ id, role, content, at }] };
    }),
  );
}
