import { parseDocument } from 'yaml';
import { type Fields, isObject } from './fields.js';

const LONGEST_BLOCK = 500;

export interface FrontMatter {
  properties: Fields;
  /** How many lines it takes up. */
  length: number;
  damaged: boolean;
}

/** Reads the YAML blocks that open a note. Some tools write a second one under the first. */
export function readFrontMatter(lines: string[]): FrontMatter {
  const found: FrontMatter = { properties: {}, length: 0, damaged: false };
  for (let blocks = 0; blocks < 3; blocks += 1) {
    const start = lines.findIndex((line, index) => index >= found.length && line.trim() !== '');
    if (lines[start]?.trim() !== '---') break;
    const rest = lines.slice(start + 1, start + LONGEST_BLOCK);
    const end = rest.findIndex((line) => /^(?:---|\.\.\.)\s*$/.test(line));
    if (end === -1 || !/^[\w"'-]+:|^#/.test(rest.find((line) => line.trim() !== '') ?? '')) break;
    const properties = parseProperties(rest.slice(0, end).join('\n'));
    // Between two rules there may be mere prose.
    if (!properties && (blocks > 0 || rest[0]?.startsWith('#'))) break;
    found.properties = { ...properties, ...found.properties };
    found.damaged ||= !properties;
    found.length = start + end + 2;
  }
  return found;
}

function parseProperties(yaml: string): Fields | undefined {
  // In the failsafe schema every scalar is a string, so dates and numbers stay as they were written.
  const document = parseDocument(yaml, { schema: 'failsafe', uniqueKeys: false, logLevel: 'silent' });
  if (document.errors.length > 0) return undefined;
  try {
    const value: unknown = document.toJS();
    return isObject(value) ? value : undefined;
  } catch {
    // An alias that is unknown, or that expands without bound.
    return undefined;
  }
}
