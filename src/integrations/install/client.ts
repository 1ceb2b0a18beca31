import { existsSync } from 'node:fs';
import type { HookClient } from '../hooks/hook-clients.js';

/** How to start Sediment: whole paths, since a desktop app doesn't have the shell's PATH. */
export interface Launch {
  command: string;
  args: string[];
}

/** One thing that Sediment keeps in a client's settings. */
export type SettingsEntry =
  /** A server, under Sediment's name in the table `under`, which is `mcpServers` by default. */
  | { kind: 'server'; under?: string; server: object }
  | { kind: 'hook'; event: string; matcher?: string; hook: Record<string, unknown> }
  /** Words in a list that the user's own share. */
  | { kind: 'listed'; path: string[]; words: string[] };

/** The client's JSON or TOML with entries in it, or a file that is all Sediment's and has `MARK` in its text. */
export type SettingsFile = { path: string; entries: SettingsEntry[] } | { path: string; text: string };

/** A program whose settings Sediment can edit. */
export interface Client {
  title: string;
  files(launch: Launch): SettingsFile[];
  /** What is left for the user to do, beyond a restart. */
  nextStep?: string;
  /** The `model` setting that borrows this client's own. */
  model?: string;
}

export const SERVER_NAME = 'sediment';

/** Tells what was installed from what the user wrote, wherever Sediment has moved since. */
export const MARK = '--managed-by=sediment';

/** The tools that only read or add. A client goes on asking before the others. */
export const ALLOWED_TOOLS = ['recall', 'ask', 'history', 'remember', 'feedback'];

export function mcpLaunch({ command, args }: Launch, ...flags: string[]): Launch {
  return { command, args: [...args, 'mcp', ...flags] };
}

export function hookLaunch({ command, args }: Launch, ...flags: string[]): Launch {
  return { command, args: [...args, 'hook', ...flags, MARK] };
}

/** A hook for each of a client's events. `fields` are given its time limit in seconds. */
export function hookEntries({ events }: HookClient, fields: (timeout: number) => object): SettingsEntry[] {
  return Object.entries(events).map(([event, { timeout, matcher }]) => ({
    kind: 'hook',
    event,
    matcher,
    hook: { type: 'command', ...fields(timeout) },
  }));
}

/** For a POSIX shell, or on Windows for PowerShell. */
export function shellLine({ command, args }: Launch): string {
  const words = [command, ...args];
  if (process.platform === 'win32')
    return `& ${words.map((word) => `'${word.replace(/['‘-‛]/g, '$&$&')}'`).join(' ')}`;
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(' ');
}

/** Homebrew and Snap delete a version's folder at an upgrade, and keep a link to whichever is current. */
export function lastingPath(path: string): string {
  const linked = path
    .replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/')
    .replace(/^(\/snap\/[^/]+)\/[^/]+\//, '$1/current/');
  return existsSync(linked) ? linked : path;
}
