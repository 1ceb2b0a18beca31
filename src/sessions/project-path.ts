import { isAbsolute, relative, sep } from 'node:path';

/** A file's path from the project's folder, or as it is if it lies elsewhere. */
export function projectPath(path: string, root: string | undefined): string {
  const inside = root !== undefined && isAbsolute(path) ? relative(root, path) : path;
  return (inside.startsWith(`..${sep}`) ? path : inside).replaceAll(sep, '/');
}
