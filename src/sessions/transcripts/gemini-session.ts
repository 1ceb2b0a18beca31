import { type Fields, fields, label, list, text } from '../../formats/messages/fields.js';
import { fitName } from '../../formats/names.js';
import { geminiCli } from '../../formats/readers/gemini-cli.js';
import { listInput } from '../../formats/sources/inputs.js';
import { readJsonRecords } from '../../formats/text/json-records.js';
import { openTextFile, type TextFile } from '../../formats/text/text-file.js';
import { limits } from '../../memory/limits.js';
import { parseInstant } from '../../memory/time.js';
import { type Step, type TranscriptMessage, type TranscriptPage, timedPage, todosIn } from '../transcript.js';

/** The shell tool states an exit code only for a command that failed. */
const FAILED = /^Exit Code: -?[1-9]/m;

/** Reads a live Gemini CLI session. Its later lines change earlier ones, so it is read whole. */
export async function readGeminiSession(path: string, cursor: number): Promise<TranscriptPage> {
  const events: (TranscriptMessage | Step)[] = [];
  let isHeadless = false;
  for (const input of await listInput(path, undefined)) {
    const source = await input.open();
    try {
      const file = await openTextFile(source, {});
      for await (const item of geminiCli.read(file, {})) {
        if (item.type !== 'entry' || !item.id || item.text.length > limits.message) continue;
        const { role, name, text } = item;
        const at = typeof item.at === 'string' && parseInstant(item.at) ? item.at : undefined;
        events.push({ type: 'message', id: fitName(item.id), role, name, text, at });
        isHeadless = item.isHeadless ?? false;
      }
      for (const step of await geminiSteps(file)) events.push(step);
    } finally {
      await source.close();
    }
  }
  events.sort((a, b) => (a.at ?? '').localeCompare(b.at ?? ''));
  return { client: 'gemini-cli', isHeadless, damaged: [], ...timedPage(events, cursor) };
}

/** A step for the last state of each tool call. */
export async function geminiSteps(file: TextFile): Promise<Step[]> {
  const calls = new Map<unknown, Fields>();
  for await (const { value } of readJsonRecords(file)) {
    const record = fields(value);
    for (const message of [record, ...list(record.messages ?? fields(record.$set).messages)])
      for (const call of list(fields(message).toolCalls).map(fields)) calls.set(call.id, call);
  }
  return [...calls.values()].flatMap(stepsOf);
}

function stepsOf({ id, name, args, status, result, timestamp }: Fields): Step[] {
  const { command, file_path: file, todos } = fields(args);
  const [callId, line, path, at] = [label(id), text(command), text(file), text(timestamp)];
  const output = text(fields(fields(fields(list(result)[0]).functionResponse).response).output) ?? '';
  const failed = FAILED.test(output);
  if (name === 'run_shell_command' && callId && line && (failed || status === 'success'))
    return [{ type: 'run', id: callId, command: line, failed, output, at }];
  if (status !== 'success') return [];
  if (name === 'write_todos') return [{ type: 'todos', todos: todosIn(todos, 'description'), at }];
  return (name === 'write_file' || name === 'replace') && path ? [{ type: 'edit', path, at }] : [];
}
