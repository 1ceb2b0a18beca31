import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claudeCodeTranscript } from '../../bench/coding/claude-code-transcript.js';
import { Bookmarks } from '../../src/integrations/hooks/bookmarks.js';
import { capture } from '../../src/integrations/hooks/capture.js';
import { sessionContext } from '../../src/sessions/session-context.js';
import { internalsOf } from '../../src/store/open-store.js';
import { scratchFolder } from './databases.js';
import { testStore } from './stores.js';

export const turn = (user, ...steps) => ({
  user,
  steps: steps.map((step) => (typeof step === 'string' ? { say: step } : step)),
});
export const passes = (run, output = '') => ({ run, output });
export const fails = (run, output = '') => ({ run, output, failed: true });

/** A session as Codex would have logged it, with each message and command both as an item and as an event. */
export function codexRollout({ branch, turns }, { id, cwd, startMs, source = 'cli' }) {
  const lines = [];
  const write = (type, payload) =>
    lines.push({ timestamp: new Date(startMs + lines.length * 1_000).toISOString(), type, payload });
  const say = (role, event, text) => {
    write('response_item', { type: 'message', role, content: [{ type: 'input_text', text }] });
    write('event_msg', { type: event, message: text });
  };
  write('session_meta', { id, cwd, source, git: { branch } });
  for (const { user, steps } of turns) {
    say('user', 'user_message', user);
    for (const { say: text, run, output, failed, edit, todos } of steps) {
      const call_id = `call_${lines.length}`;
      const call = (name, input) =>
        write('response_item', { type: 'function_call', call_id, name, arguments: JSON.stringify(input) });
      if (text) say('assistant', 'agent_message', text);
      if (todos)
        call('update_plan', { plan: todos.map(({ content, status }) => ({ step: content, status })) });
      if (edit) {
        const input = `*** Begin Patch\n*** Update File: ${edit}\n@@\n+x\n*** End Patch`;
        write('response_item', { type: 'custom_tool_call', call_id, name: 'apply_patch', input });
      }
      if (!run) continue;
      const exit_code = failed ? 1 : 0;
      call('exec_command', { cmd: run });
      const item = { id: call_id, command: ['bash', '-lc', run], exit_code, aggregated_output: output };
      write('event_msg', { type: 'item_completed', item: { type: 'CommandExecution', ...item } });
      const result = `Process exited with code ${exit_code}\nOutput:\n${output}`;
      write('response_item', { type: 'function_call_output', call_id, output: result });
    }
    write('event_msg', { type: 'task_complete' });
  }
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

export const TRANSCRIPTS = { 'claude-code': claudeCodeTranscript, codex: codexRollout };

export const NOW = Date.parse('2026-06-30T09:00Z');

/** A project in a new store. `work` captures a session, and `agent` begins one that remembers what it was told. */
export async function testProject({ scope = 'ferry', ...options } = {}) {
  const folder = scratchFolder();
  const cwd = join(folder, 'ferry');
  const store = await testStore({ clock: () => new Date(NOW), ...options });
  const workspace = internalsOf(store).workspace('default', { scope });
  const bookmarks = new Bookmarks(join(folder, 'bookmarks'));
  const problems = [];
  const pathOf = (id) => join(folder, `${id}.jsonl`);

  function captureText(id, text, marks = {}) {
    writeFileSync(pathOf(id), text);
    const bookmark = bookmarks.mark({
      transcript: pathOf(id),
      subject: 'default',
      scope,
      folder: cwd,
      ...marks,
    });
    return capture(store, bookmarks, bookmark, (problem) => problems.push(problem));
  }
  const textOf = (id, turns, { client = 'claude-code', branch = 'main', hoursAgo = 24, ...more } = {}) =>
    TRANSCRIPTS[client]({ branch, turns }, { id, cwd, startMs: NOW - hoursAgo * 3_600_000, ...more });

  function agent(session = {}) {
    const told = new Set();
    const tell = async (trigger) => {
      const context = await sessionContext(workspace, { conversation: 'now', ...session, told }, trigger);
      for (const id of context.told) told.add(id);
      return context.text;
    };
    return {
      start: () => tell({ type: 'start', isFresh: true }),
      prompt: (prompt) => tell({ type: 'prompt', prompt }),
      touch: (path) => tell({ type: 'files', paths: [path] }),
    };
  }
  return {
    store,
    workspace,
    memory: store.subject('default', { scope }),
    problems,
    pathOf,
    textOf,
    captureText,
    work: (id, turns, options) => captureText(id, textOf(id, turns, options)),
    agent,
  };
}
