import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fitName } from './names.js';

export interface Repository {
  /** The top folder of the working tree. */
  root: string;
  /** Its `sediment.scope` setting, else its remote, else its root. */
  scope: string;
  /** Undefined while the head is detached. */
  branch: string | undefined;
  /** Its `sediment.capture` setting, as written. */
  capture: string | undefined;
}

/**
 * Finds the git repository that contains a folder. It reads git's files, since starting git would be too slow for a
 * hook.
 */
export function findRepository(folder: string): Repository | undefined {
  for (let root = resolve(folder); ; root = dirname(root)) {
    const gitFolder = gitFolderIn(root);
    if (gitFolder) {
      // Every worktree of a repository shares its scope.
      const common = resolve(gitFolder, readText(join(gitFolder, 'commondir')).trim());
      const config = parseConfig(readText(join(common, 'config')));
      const remotes = [...config].filter(([key]) => /^remote .*\.url$/.test(key));
      const remote = config.get('remote "origin".url') ?? remotes[0]?.[1];
      const mainRoot = common === gitFolder ? root : basename(common) === '.git' ? dirname(common) : common;
      return {
        root,
        scope: fitName(
          config.get('sediment.scope') || (remote ? remoteName(remote, mainRoot) : realpathSync(mainRoot)),
        ),
        branch: /^ref: refs\/heads\/(.+)/.exec(readText(join(gitFolder, 'HEAD')))?.[1],
        capture: config.get('sediment.capture'),
      };
    }
    if (root === dirname(root)) return undefined;
  }
}

/** Undefined outside a repository. */
export function repositoryScope(folder: string): string | undefined {
  return findRepository(folder)?.scope;
}

/** `.git` is a folder, or in a worktree or submodule a file that points to one. */
function gitFolderIn(root: string): string | undefined {
  const path = join(root, '.git');
  const pointer = /^gitdir: (.+)/.exec(readText(path))?.[1];
  const gitFolder = pointer ? resolve(root, pointer.trim()) : path;
  return readText(join(gitFolder, 'HEAD')) !== '' || readText(join(gitFolder, 'config')) !== ''
    ? gitFolder
    : undefined;
}

/** One name for the SSH and HTTPS addresses of a repository, without any user name or token. */
function remoteName(address: string, root: string): string {
  const match =
    /^[a-z][a-z\d+]*:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/+([^?#]*)/i.exec(address) ??
    /^(?:[^/]*@)?([^/\\:]{2,}):(?!\/\/)\/?(.*)/.exec(address);
  const name = match
    ? `${match[1]}/${match[2]}`.toLowerCase()
    : resolve(root, address.replace(/^file:\/\//, ''));
  return name.replace(/(?:[/\\]?\.git)?\/*$/, '');
}

/** The first value of each key, as in `remote "origin".url`. */
function parseConfig(text: string): Map<string, string> {
  const values = new Map<string, string>();
  let section = '';
  for (const line of text.split('\n').map((line) => line.trim())) {
    const [, name, subsection = ''] = /^\[([\w.-]+)( ".*")?\]/.exec(line) ?? [];
    if (name) section = name.toLowerCase() + subsection;
    const [, key, quoted, plain] = /^([\w-]+)\s*=\s*(?:"(.*)"|([^#;]*))/.exec(line) ?? [];
    const path = `${section}.${key?.toLowerCase()}`;
    if (key && !values.has(path)) values.set(path, quoted ?? plain?.trim() ?? '');
  }
  return values;
}

/** A file's text, or '' if it is missing, unreadable or a folder. */
function readText(path: string): string {
  try {
    return statSync(path).isFile() ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}
