import { readFile } from 'node:fs/promises';
import { type Fields, fields, joined, label, list, text } from '../../formats/messages/fields.js';
import { fitName } from '../../formats/names.js';
import { limits } from '../../memory/limits.js';
import {
  patchedFiles,
  type Step,
  type TranscriptMessage,
  type TranscriptPage,
  timedPage,
  todosIn,
} from '../transcript.js';

/**
 * Reads an OpenCode session from the file that Sediment's plugin writes, which has the messages in the form of
 * OpenCode's API.
 */
export async function readOpencodeSession(path: string, cursor: number): Promise<TranscriptPage> {
  const { isHeadless, messages } = fields(JSON.parse(await readFile(path, 'utf8')));
  const events = list(messages).map(fields).flatMap(eventsOf);
  return { client: 'opencode', isHeadless: isHeadless === true, damaged: [], ...timedPage(events, cursor) };
}

function eventsOf(message: Fields): (TranscriptMessage | Step)[] {
  const { id, role, time, summary } = fields(message.info);
  const { created } = fields(time);
  const at = typeof created === 'number' ? new Date(created).toISOString() : undefined;
  const parts = list(message.parts).map(fields);
  // Attached files, reminders and recalled context are synthetic. A compaction's summary only retells the session.
  const words = joined(
    parts.flatMap(
      (part) => (part.type === 'text' && !part.synthetic && !part.ignored && text(part.text)) || [],
    ),
  );
  const steps = parts.flatMap((part) => (part.type === 'tool' ? stepsOf(part, at) : []));
  const name = label(id);
  const isSaid = words !== '' && words.length <= limits.message && summary !== true;
  if (!name || !isSaid || (role !== 'user' && role !== 'assistant')) return steps;
  return [{ type: 'message', id: fitName(name), role, text: words, at }, ...steps];
}

function stepsOf({ tool, callID, state }: Fields, at: string | undefined): Step[] {
  const { status, input, output, metadata } = fields(state);
  if (status !== 'completed') return [];
  const { command, filePath, patchText, todos } = fields(input);
  const { exit } = fields(metadata);
  const [id, line] = [label(callID), text(command)];
  if (tool === 'bash' && id && line && typeof exit === 'number')
    return [{ type: 'run', id, command: line, failed: exit !== 0, output: text(output) ?? '', at }];
  if (tool === 'todowrite') return [{ type: 'todos', todos: todosIn(todos, 'content'), at }];
  const paths =
    tool === 'edit' || tool === 'write' ? [text(filePath) ?? []].flat() : patchedFiles(text(patchText) ?? '');
  return paths.map((path) => ({ type: 'edit', path, at }));
}
