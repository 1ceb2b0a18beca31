import { limits } from '../../memory/limits.js';
import { nameKey } from '../../memory/records/statement.js';
import { cleanText } from '../../memory/text/clean-text.js';
import { fitMetadata } from '../fit-metadata.js';
import { fitName } from '../fit-name.js';
import type { Entry, Format } from '../readers/format.js';
import type { ImportOptions } from '../schemas.js';
import type { TextFile } from '../text/text-file.js';
import { fingerprintOf, type Identified, Identifier, type Timed } from './identify.js';
import type { FileTally } from './tally.js';
import { timeReader } from './time-reader.js';

const SPEAKERS_SHOWN = 8;
const TOO_LONG = `a message is over the limit of ${limits.message.toLocaleString('en')} characters`;

/** A file's entries, ready to be written. Everything else that it holds goes to the tally. */
export async function* readEntries(
  format: Format,
  file: TextFile,
  options: ImportOptions,
  tally: FileTally,
): AsyncGenerator<Identified> {
  const readTime = timeReader(format, file, options);
  const identifier = new Identifier(options.conversation);
  const speakers = new Set<string>();
  const isMe = (name: string): boolean => options.me !== undefined && nameKey(name) === nameKey(options.me);
  let foundMe = false;

  async function prepare(entry: Entry): Promise<Timed> {
    const at = entry.at === undefined ? undefined : await readTime(entry.at);
    if (entry.at !== undefined && !at) {
      const written = JSON.stringify(String(entry.at).slice(0, 40));
      tally.warn(`${written} (${entry.where}) is not a time. Such messages are kept, undated.`, 'time');
    }
    const { name, role, memory } = entry;
    const mine = name !== undefined && isMe(name);
    foundMe ||= mine;
    if (name !== undefined && role === 'user' && !memory && speakers.size < SPEAKERS_SHOWN)
      speakers.add(name);
    return {
      ...entry,
      at,
      name: name === undefined || mine ? undefined : fitName(name),
      metadata: fitMetadata({ source: format.name, ...options.metadata }, entry.metadata),
      fingerprint: fingerprintOf(entry, at?.key),
    };
  }

  function* fresh(entries: (Identified | undefined)[]): Generator<Identified> {
    for (const entry of entries) {
      if (entry) yield entry;
      else tally.skip('repeated in the file');
    }
  }

  for await (const item of format.read(file, options)) {
    if (item.type === 'skip') tally.skip(item.reason, item.count);
    else if (item.type === 'damage') tally.damage(item.where, item.message);
    else if (item.type === 'warning') tally.warn(item.message);
    else if (item.text.length > limits.message) tally.damage(item.where, TOO_LONG);
    else {
      tally.understood += 1;
      // Cleaned before it is fingerprinted, so that an id can't be used to test guesses at a secret.
      const text = cleanText(item.text);
      if (text === '') tally.skip('no text');
      else if (text.length > limits.message) tally.damage(item.where, TOO_LONG);
      else yield* fresh(identifier.push(await prepare({ ...item, text })));
    }
  }
  yield* fresh(identifier.flush());

  const names = [...speakers].join(', ');
  if (options.me !== undefined && !foundMe && speakers.size > 0) {
    tally.warn(`Nobody in it is called ${options.me}. Its speakers include ${names}.`);
  } else if (options.me === undefined && format.name === 'whatsapp' && speakers.size > 0) {
    tally.warn(
      `Each speaker is remembered by name (${names}). On a chat's first import, --me NAME says which of them is you.`,
    );
  }
}
