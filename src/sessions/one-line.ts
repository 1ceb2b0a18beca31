/** A text on one line of at most `longest` characters. A long one loses its middle, since a report's end says what is left. */
export function oneLine(text: string, longest: number): string {
  const line = text.trim().replace(/\s+/g, ' ');
  if (line.length <= longest) return line;
  const half = Math.floor((longest - 3) / 2);
  const start = line.slice(0, half).replace(/ \S{0,30}$/, '');
  const end = line.slice(-half).replace(/^\S{0,30} /, '');
  return `${start} … ${end}`.toWellFormed();
}
