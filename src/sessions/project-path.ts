import { isAbsolute, relative, sep } from 'node:path';

/** A file's path relative to the project's root. A path outside the project is left as it is. */
export function projectPath(path: string, root: string | undefined): string {
  const inside = root !== undefined && isAbsolute(path) ? relative(root, path) : path;
  return (inside.startsWith(`..${sep}`) ? path : inside).replaceAll(sep, '/');
}
