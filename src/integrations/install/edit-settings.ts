import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf, SedimentError } from '../../memory/errors.js';
import { MARK, SERVER_NAME, type SettingsEntry, type SettingsFile } from './client.js';
import { JsonDocument, refusal, type SettingsDocument, TomlDocument } from './settings-document.js';

export interface SettingChange {
  action: 'add' | 'update' | 'remove';
  /** Such as `hooks.Stop`. */
  key: string;
  /** Only the value that Sediment writes. The user's own values may be secrets, and are never shown. */
  value?: unknown;
}

export interface FileEdit {
  path: string;
  changes: SettingChange[];
  /** Undefined if the file is to be deleted. */
  text: string | undefined;
}

/** Works out how a file would change, and writes nothing. */
export function planEdit(file: SettingsFile, undo: boolean): FileEdit {
  if ('text' in file) return planOwnFile(file, undo);
  const { path, entries } = file;
  const source = readSettings(path);
  const byteOrderMark = source.startsWith('\uFEFF') ? '\uFEFF' : '';
  const Document = path.endsWith('.toml') ? TomlDocument : JsonDocument;
  const document = new Document(path, source.slice(byteOrderMark.length));
  const changes = entries.flatMap((entry) => {
    if (entry.kind === 'server') return editServer(document, entry, undo) ?? [];
    if (!(document instanceof JsonDocument)) throw refusal(path, 'only servers can be set in TOML');
    return (entry.kind === 'hook' ? editHook(document, entry, undo) : editList(document, entry, undo)) ?? [];
  });
  // Parse the result again, to check that the edits left it valid.
  document.expect([], 'object');
  return { path, changes, text: byteOrderMark + document.text };
}

function planOwnFile({ path, text }: { path: string; text: string }, undo: boolean): FileEdit {
  const present = readSettings(path);
  const isOurs = present.includes(MARK);
  if (undo) return { path, changes: isOurs ? [{ action: 'remove', key: 'file' }] : [], text: undefined };
  if (present && !isOurs) throw refusal(path, 'Sediment did not write it');
  const change: SettingChange = { action: present ? 'update' : 'add', key: 'file', value: text };
  return { path, changes: present === text ? [] : [change], text };
}

/** Replaces a file atomically. It keeps the file's mode, and any symlink to it, as from a dotfiles repository. */
export function writeEdit({ path, text }: FileEdit): void {
  try {
    if (text === undefined) {
      rmSync(path);
      return;
    }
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

/** Keeps any other fields that the user has put in the server's entry, such as `env`. */
function editServer(
  document: SettingsDocument,
  { under = 'mcpServers', server }: Extract<SettingsEntry, { kind: 'server' }>,
  undo: boolean,
): SettingChange | undefined {
  const path = [under, SERVER_NAME];
  const key = path.join('.');
  document.expect([under], 'object');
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
  { event, matcher, hook }: Extract<SettingsEntry, { kind: 'hook' }>,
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
      return JSON.stringify(found).includes(MARK)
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

function editList(
  document: JsonDocument,
  { path, words }: Extract<SettingsEntry, { kind: 'listed' }>,
  undo: boolean,
): SettingChange | undefined {
  document.expect(path.slice(0, -1), 'object');
  document.expect(path, 'array');
  const listed = (document.get(path) ?? []) as string[];
  const changed = words.filter((word) => listed.includes(word) === undo);
  if (changed.length === 0) return undefined;
  if (!undo) for (const word of changed) document.set([...path, -1], word);
  else
    for (const [index, word] of [...listed.entries()].reverse())
      if (words.includes(word)) document.remove([...path, index]);
  return { action: undo ? 'remove' : 'add', key: path.join('.'), value: changed };
}
