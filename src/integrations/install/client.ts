import { existsSync } from 'node:fs';
import type { HookClient } from '../hooks/hook-clients.js';

/** How to start Sediment. The paths are absolute, since a desktop app doesn't have the shell's PATH. */
export interface Launch {
  command: string;
  args: string[];
}

/** One thing that Sediment keeps in a client's settings. */
export type SettingsEntry =
  /** A server, under Sediment's name in the table `under`, which is `mcpServers` by default. */
  | { kind: 'server'; under?: string; server: object }
  | { kind: 'hook'; event: string; matcher?: string; hook: Record<string, unknown> }
  /** Items to add to a list that also has the user's own. */
  | { kind: 'listed'; path: string[]; words: string[] };

/**
 * Either a client's JSON or TOML file with entries to add, or a file that Sediment owns, whose text includes `MARK`.
 */
export type SettingsFile = { path: string; entries: SettingsEntry[] } | { path: string; text: string };

/** A program whose settings Sediment can edit. */
export interface Client {
  title: string;
  files(launch: Launch): SettingsFile[];
  /** What is left for the user to do, beyond a restart. */
  nextStep?: string;
  /** The `model` setting that uses this client's own model. */
  model?: string;
}

export const SERVER_NAME = 'sediment';

/** Marks the entries that Sediment installed, so that they are recognised even if its path has changed. */
export const MARK = '--managed-by=sediment';

/** The tools that are approved in advance, because they only read or add. The client still asks before the others. */
export const ALLOWED_TOOLS = ['recall', 'ask', 'history', 'remember', 'feedback'];

export function mcpLaunch({ command, args }: Launch, ...flags: string[]): Launch {
  return { command, args: [...args, 'mcp', ...flags] };
}

export function hookLaunch({ command, args }: Launch, ...flags: string[]): Launch {
  return { command, args: [...args, 'hook', ...flags, MARK] };
}

/** A hook entry for each of a client's events. `fields` receives the event's timeout in seconds. */
export function hookEntries({ events }: HookClient, fields: (timeout: number) => object): SettingsEntry[] {
  return Object.entries(events).map(([event, { timeout, matcher }]) => ({
    kind: 'hook',
    event,
    matcher,
    hook: { type: 'command', ...fields(timeout) },
  }));
}

/** Quotes a command for a POSIX shell, or on Windows for PowerShell. */
export function shellLine({ command, args }: Launch): string {
  const words = [command, ...args];
  if (process.platform === 'win32')
    return `& ${words.map((word) => `'${word.replace(/['‘-‛]/g, '$&$&')}'`).join(' ')}`;
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(' ');
}

/**
 * A path that survives upgrades. Homebrew and Snap delete the old version's folder, but keep a link to the current one.
 */
export function lastingPath(path: string): string {
  const linked = path
    .replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/')
    .replace(/^(\/snap\/[^/]+)\/[^/]+\//, '$1/current/');
  return existsSync(linked) ? linked : path;
}
