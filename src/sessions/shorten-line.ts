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
