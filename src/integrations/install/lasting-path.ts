import { existsSync } from 'node:fs';

/** Homebrew and Snap delete a version's folder at an upgrade, and keep a link to whichever is current. */
export function lastingPath(path: string): string {
  const linked = path
    .replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/')
    .replace(/^(\/snap\/[^/]+)\/[^/]+\//, '$1/current/');
  return existsSync(linked) ? linked : path;
}
