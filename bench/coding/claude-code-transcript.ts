import { join } from 'node:path';
import type { Session, Step } from './projects.js';

const LINE_MS = 20_000;

/** A session as Claude Code would have logged it. */
export function claudeCodeTranscript(
  { branch, turns }: Pick<Session, 'branch' | 'turns'>,
  { id, cwd, startMs }: { id: string; cwd: string; startMs: number },
): string {
  const lines: object[] = [];
  const write = (type: string, content: unknown): void => {
    const timestamp = new Date(startMs + lines.length * LINE_MS).toISOString();
    const place = { sessionId: id, cwd, gitBranch: branch, entrypoint: 'cli' };
    lines.push({
      type,
      uuid: `${id}-${lines.length}`,
      timestamp,
      ...place,
      message: { role: type, content },
    });
  };
  for (const { user, steps } of turns) {
    write('user', user);
    for (const step of steps) {
      if ('say' in step) {
        write('assistant', [{ type: 'text', text: step.say }]);
        continue;
      }
      const call = `toolu_${lines.length}`;
      const result =
        'run' in step ? { content: step.output, is_error: step.failed === true } : { content: 'Done.' };
      write('assistant', [{ type: 'tool_use', id: call, ...toolCallOf(step, cwd) }]);
      write('user', [{ type: 'tool_result', tool_use_id: call, ...result }]);
    }
  }
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

function toolCallOf(step: Exclude<Step, { say: string }>, cwd: string): { name: string; input: object } {
  if ('run' in step) return { name: 'Bash', input: { command: step.run } };
  if ('edit' in step) return { name: 'Edit', input: { file_path: join(cwd, step.edit) } };
  return { name: 'TodoWrite', input: step };
}
