/** The prose under one heading, or a part of it. Lines count from 1. */
export interface Section {
  headings: string[];
  firstLine: number;
  lastLine: number;
  text: string;
}

/** Past this length a section ends at the next paragraph or list item, so that a hit stays readable. */
const COMFORTABLE_LENGTH = 2_000;

/** Splits the lines that `proseOf` gives at their headings. */
export function* splitSections(prose: string[]): Generator<Section> {
  const outline: { level: number; title: string }[] = [];
  let section: Section | undefined;
  for (let index = 0; index < prose.length; index += 1) {
    const line = prose[index] ?? '';
    const heading = headingAt(prose, index);
    const startsBlock = prose[index - 1] === '' || /^(?:[-*+]|\d+\.) /.test(line);
    if (section && (heading || (startsBlock && section.text.length > COMFORTABLE_LENGTH))) {
      yield section;
      section = undefined;
    }
    if (heading) {
      while ((outline.at(-1)?.level ?? 0) >= heading.level) outline.pop();
      outline.push(heading);
      index += heading.lines - 1;
    } else if (/[^\s*_=-]/.test(line)) {
      const gap = !section ? '' : section.lastLine === index ? '\n' : '\n\n';
      section ??= {
        headings: outline.map(({ title }) => title),
        firstLine: index + 1,
        lastLine: 0,
        text: '',
      };
      section.text += gap + line;
      section.lastLine = index + 1;
    }
  }
  if (section) yield section;
}

function headingAt(
  lines: string[],
  index: number,
): { level: number; title: string; lines: number } | undefined {
  const line = lines[index] ?? '';
  const [, hashes, title] = /^ {0,3}(#{1,6})[ \t](.*)/.exec(line) ?? [];
  if (hashes && title) return { level: hashes.length, title: title.replace(/ #{1,6}$/, '').trim(), lines: 1 };
  const underline = /^(?:={3,}|-{3,})$/.exec(lines[index + 1] ?? '')?.[0];
  // A sentence above a rule is more likely prose than a title.
  const standsAlone = !lines[index - 1] && /^[\p{L}\p{N}].{0,100}$/u.test(line) && !line.endsWith('.');
  return underline && standsAlone
    ? { level: underline[0] === '=' ? 1 : 2, title: line, lines: 2 }
    : undefined;
}

/** A section often names its subject only in its headings, so search and extraction must see them too. */
export function underHeadings(headings: string[], text: string): string {
  return headings.length > 0 ? `# ${[...new Set(headings)].join(' > ')}\n\n${text}` : text;
}
