import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isFromRuleFile } from '../../memory/rules/trust.js';
import type { CodingClient } from '../../memory/vocabulary.js';

const NAMES = {
  'AGENTS.md': /^AGENTS(?:\.override)?\.md$/,
  'CLAUDE.md': /^CLAUDE(?:\.local)?\.md$/,
  'GEMINI.md': /^GEMINI\.md$/,
  cursor: /^\.cursorrules$|\.mdc$/,
};

/** The convention that a file of instructions for coding agents follows. */
export type Convention = keyof typeof NAMES;

/** Each client reads the first of its conventions that a repository has. Not all of them follow `@` includes. */
const READERS: Record<CodingClient, { conventions: Convention[]; followsIncludes: boolean }> = {
  'claude-code': { conventions: ['CLAUDE.md', 'AGENTS.md'], followsIncludes: true },
  codex: { conventions: ['AGENTS.md'], followsIncludes: false },
  'gemini-cli': { conventions: ['GEMINI.md'], followsIncludes: true },
  opencode: { conventions: ['AGENTS.md', 'CLAUDE.md'], followsIncludes: false },
};

/** An episode, or a quote of one. */
export interface EpisodeRef {
  conversation: string | null;
  externalId: string | null;
}

/** A rule file's convention. The match is case-sensitive, as in the clients, so `docs/agents.md` is not a rule file. */
export function conventionOf(path: string): Convention | undefined {
  const name = path.split(/[\\/]/).at(-1) ?? '';
  return (Object.keys(NAMES) as Convention[]).find((convention) => NAMES[convention].test(name));
}

/** The prefix of an item's id. `isReadBy` uses it to tell which clients load the item themselves. */
export function idPrefix(convention: Convention | undefined, isIncluded: boolean): string {
  return `${convention ?? 'other'}${isIncluded ? '@' : ''}:`;
}

/** Returns a test of whether a client loads an item by itself, in the repository at `root`. */
export function isReadBy(client: CodingClient, root: string): (item: EpisodeRef) => boolean {
  const { conventions, followsIncludes } = READERS[client];
  const convention = conventions.find((name) => existsSync(join(root, name))) ?? conventions[0];
  const prefixes = [idPrefix(convention, false), idPrefix(convention, followsIncludes)];
  return (item) => isFromRuleFile(item) && prefixes.some((prefix) => item.externalId?.startsWith(prefix));
}
