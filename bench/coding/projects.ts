import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export type Step =
  | { say: string }
  | { run: string; output: string; failed?: boolean }
  | { edit: string }
  | { todos: { content: string; status: string }[] };

export interface Session {
  day: string;
  branch: string;
  turns: { user: string; steps: Step[] }[];
}

/** Weeks of work with a coding agent, and what a colleague would take from them. Patterns ignore case. */
export interface Project {
  id: string;
  sessions: Session[];
  keep: { source: string; about: string; all: string[] }[];
  drop: { about: string; all: string[]; unless?: string }[];
  handoff: string[];
  probes: { prompt: string; all: string[] }[];
  quiet: string[];
}

export function loadProjects(data: string): Project[] {
  const lines = readFileSync(join(data, 'coding', 'projects.jsonl'), 'utf8').split('\n');
  return lines.filter((line) => line.trim() !== '').map((line) => JSON.parse(line));
}
