import { isAbsolute, relative, sep } from 'node:path';

// How a session's texts and paths are written in context and in its work state.

/**
 * Puts text on one line of at most `maxLength` characters. It cuts the middle, since a report's end says what remains
 * to do.
 */
export function shortenLine(text: string, maxLength: number): string {
  const line = text.trim().replace(/\s+/g, ' ');
  if (line.length <= maxLength) return line;
  const half = Math.floor((maxLength - 3) / 2);
  const start = line.slice(0, half).replace(/ \S{0,30}$/, '');
  const end = line.slice(-half).replace(/^\S{0,30} /, '');
  return `${start} … ${end}`.toWellFormed();
}

/** A file's path relative to the project's root. A path outside the project is left as it is. */
export function projectPath(path: string, root: string | undefined): string {
  const inside = root !== undefined && isAbsolute(path) ? relative(root, path) : path;
  return (inside.startsWith(`..${sep}`) ? path : inside).replaceAll(sep, '/');
}
