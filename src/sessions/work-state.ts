import { cleanText } from '../memory/text/clean-text.js';
import { Command } from './commands.js';
import { projectPath, shortenLine } from './display.js';
import type { Planning, Run, Step, Todo } from './transcript.js';

/** The id of the episode that holds a session's state. Each new state is an edit of it. */
export const WORK_STATE_ID = 'work-state';

const TITLE = 'The state of the work in this session.';
const MAX_ITEMS = { files: 40, todos: 30, failing: 3, names: 4 };
const MAX_ITEM_LENGTH = 240;

interface Failure {
  command: string;
  /** What its errors name. */
  names: string[];
}

/** What a session has done and left undone. The newest files and failures come last. */
export interface WorkState {
  files: string[];
  todos: Omit<Todo, 'isOpen'>[];
  failing: Failure[];
}

/** Applies one step to the state. `root` is the project's folder. Applying the latest steps again has no effect. */
export function advance(state: WorkState, step: Step, root: string | undefined): WorkState {
  if (step.type === 'run') return { ...state, failing: failingAfter(state.failing, step) };
  if (step.type !== 'edit')
    return { ...state, todos: todosAfter(state.todos, step).slice(0, MAX_ITEMS.todos) };
  const file = item(projectPath(step.path, root));
  return {
    ...state,
    files: [...state.files.filter((other) => other !== file), file].slice(-MAX_ITEMS.files),
  };
}

function todosAfter(todos: WorkState['todos'], step: Planning): WorkState['todos'] {
  if (step.type === 'todos')
    return step.todos.flatMap(({ text, isOpen }) => (isOpen ? { text: item(text) } : []));
  const { id, text, isOpen } = step;
  if (!isOpen) return todos.filter((todo) => todo.id !== id);
  if (text === undefined) return todos;
  const changed = { id, text: item(text) };
  return todos.some((todo) => todo.id === id)
    ? todos.map((todo) => (todo.id === id ? changed : todo))
    : [...todos, changed];
}

function failingAfter(failing: Failure[], run: Run): Failure[] {
  const command = new Command({ ...run, command: cleanText(run.command), output: cleanText(run.output) });
  if (command.isReadOnly) return failing;
  const line = item(command.line);
  const others = failing.filter((failure) => {
    const earlier = new Command({ command: failure.command, failed: true, output: '' });
    return !(failure.command === line || command.covers(earlier) || command.isVariantOf(earlier));
  });
  if (!command.failed) return others;
  return [...others, { command: line, names: command.namesInErrors.slice(0, MAX_ITEMS.names) }].slice(
    -MAX_ITEMS.failing,
  );
}

/** Cleans the text before shortening it, since a truncated secret would not be recognised. */
function item(text: string): string {
  return shortenLine(cleanText(text), MAX_ITEM_LENGTH);
}

/** The state as an episode's text, which a person can read and search, and `parseWorkState` can read back. */
export function renderWorkState({ files, todos, failing }: WorkState): string {
  return [
    TITLE,
    ...files.map((file) => `Edited: ${file}`),
    ...todos.map(({ id, text }) => `To do${id === undefined ? '' : ` #${id}`}: ${text}`),
    ...failing.map((failure) => `Failing: ${describeFailure(failure)}`),
  ].join('\n');
}

export function describeFailure({ command, names }: Failure): string {
  return `\`${command}\`${names.length > 0 ? ` (its errors name ${names.join(', ')})` : ''}`;
}

export function parseWorkState(text = ''): WorkState {
  const lines = (pattern: RegExp): (string | undefined)[][] => [...text.matchAll(pattern)];
  return {
    files: lines(/^Edited: (.+)/gm).map(([, file = '']) => file),
    todos: lines(/^To do(?: #(\S+))?: (.+)/gm).map(([, id, text = '']) => ({ id, text })),
    failing: lines(/^Failing: `(.+)`(?: \(its errors name (.+)\))?$/gm).map(([, command = '', names]) => ({
      command,
      names: names?.split(', ') ?? [],
    })),
  };
}
