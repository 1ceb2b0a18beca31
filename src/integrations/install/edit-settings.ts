import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf, SedimentError } from '../../memory/errors.js';
import { type Entry, HOOK_MARK, SERVER_NAME, type SettingsFile } from './clients.js';
import { JsonDocument } from './json-document.js';

export interface SettingChange {
  action: 'add' | 'update' | 'remove';
  /** Such as `hooks.Stop`. */
  key: string;
  /** Only ever what Sediment writes: the user's own values may be secrets. */
  value?: unknown;
}

export interface FileEdit {
  path: string;
  changes: SettingChange[];
  text: string;
}

/** Works out how a file would change, and writes nothing. */
export function planEdit({ path, entries }: SettingsFile, undo: boolean): FileEdit {
  const document = new JsonDocument(path, readSettings(path));
  const changes = entries.flatMap(
    (entry) =>
      (entry.kind === 'server' ? editServer(document, entry, undo) : editHook(document, entry, undo)) ?? [],
  );
  // Reading it again proves that the edits have left it whole.
  document.expect([], 'object');
  return { path, changes, text: document.text };
}

/** Replaces the file in one step. A link to it, as from a dotfiles repository, and its mode are kept. */
export function writeEdit({ path, text }: FileEdit): void {
  try {
    const exists = existsSync(path);
    const target = exists ? realpathSync(path) : path;
    const draft = `${target}.${process.pid}.tmp`;
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(draft, text, { mode: 0o600 });
    if (exists) chmodSync(draft, statSync(target).mode);
    renameSync(draft, target);
  } catch (cause) {
    throw new SedimentError('unavailable', `Can't write ${path}: ${messageOf(cause)}`, { cause });
  }
}

function readSettings(path: string): string {
  try {
    return existsSync(path)
      ? new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path))
      : '';
  } catch (cause) {
    throw new SedimentError('invalid_input', `Can't read ${path} as UTF-8 text: ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** Whatever else the user has put in the entry, such as `env`, stays. */
function editServer(
  document: JsonDocument,
  { server }: Extract<Entry, { kind: 'server' }>,
  undo: boolean,
): SettingChange | undefined {
  const path = ['mcpServers', SERVER_NAME];
  const key = path.join('.');
  document.expect(['mcpServers'], 'object');
  document.expect(path, 'object');
  const present = document.get(path) as object | undefined;
  if (undo) {
    document.remove(path);
    return present && { action: 'remove', key };
  }
  if (present && 'url' in present) {
    throw new SedimentError(
      'invalid_input',
      `${key} already points to a server by its URL. Remove that entry first.`,
    );
  }
  const wanted = { ...present, ...server };
  if (isDeepStrictEqual(present, wanted)) return undefined;
  document.set(path, wanted);
  return { action: present ? 'update' : 'add', key, value: server };
}

function editHook(
  document: JsonDocument,
  { event, matcher, hook }: Extract<Entry, { kind: 'hook' }>,
  undo: boolean,
): SettingChange | undefined {
  const path = ['hooks', event];
  const key = path.join('.');
  document.expect(['hooks'], 'object');
  document.expect(path, 'array');
  const groups = (document.get(path) ?? []) as ({ hooks?: unknown } | null)[];
  const [installed, ...extras] = groups.flatMap((group, groupIndex) => {
    const hooks = Array.isArray(group?.hooks) ? group.hooks : [];
    return hooks.flatMap((found, index) => {
      const groupPath = [...path, groupIndex];
      const ownPath = [...groupPath, 'hooks', index];
      return JSON.stringify(found).includes(HOOK_MARK)
        ? { found, ownPath, removed: hooks.length === 1 ? groupPath : ownPath }
        : [];
    });
  });

  if (undo) {
    if (!installed) return undefined;
    for (const { removed } of [installed, ...extras].reverse()) document.remove(removed);
    return { action: 'remove', key };
  }
  if (isDeepStrictEqual(installed?.found, hook)) return undefined;
  if (installed) document.set(installed.ownPath, hook);
  else document.set([...path, -1], { ...(matcher && { matcher }), hooks: [hook] });
  return { action: installed ? 'update' : 'add', key, value: hook };
}
