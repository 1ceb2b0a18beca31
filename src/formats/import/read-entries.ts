import { limits } from '../../memory/limits.js';
import { nameKey } from '../../memory/records/statement.js';
import { cleaningSteps, nothingRemoved, removalNotices } from '../../memory/text/clean-text.js';
import { formatInstant } from '../../memory/time.js';
import { runInSlices } from '../../storage/share-event-loop.js';
import { fitMetadata } from '../fit-metadata.js';
import { UNCLOSED_SPAN } from '../messages/read-message.js';
import { fitName } from '../names.js';
import type { Format, ImportEntry } from '../readers/format.js';
import type { ImportOptions } from '../schemas.js';
import type { TextFile } from '../text/text-file.js';
import { type Dated, inferDateOrder, inTimeZone, needsOrder, readTime } from '../times.js';
import { EDITED, fingerprintOf, type Identified, Identifier, type Timed } from './identify.js';
import type { FileTally } from './tally.js';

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
  const removed = nothingRemoved();
  let foundMe = false;

  async function prepare(entry: ImportEntry): Promise<Timed> {
    const at = entry.at === undefined ? undefined : await readTime(entry.at);
    if (entry.at !== undefined && !at) {
      const written = JSON.stringify(String(entry.at).slice(0, 40));
      tally.warn(`${written} (${entry.where}) is not a time. Such messages are kept, undated.`, 'time');
    }
    // Ignore an edit time whose order of day and month is ambiguous, so that it can't fail the file.
    const { editedAt } = entry;
    const edited =
      editedAt === undefined || needsOrder(String(editedAt)) ? undefined : await readTime(editedAt);
    const { name, role, memory } = entry;
    const mine = name !== undefined && isMe(name);
    foundMe ||= mine;
    if (name !== undefined && role === 'user' && !memory && speakers.size < SPEAKERS_SHOWN)
      speakers.add(name);
    const isHeadless = entry.isHeadless && !options.headless;
    if (isHeadless)
      tally.warnOnce(
        'Headless runs can be searched, but teach nothing',
        '. On their first import, --headless takes their prompts for your words.',
      );
    return {
      ...entry,
      isHeadless,
      origin: isHeadless ? 'tool' : entry.origin,
      at,
      name: name === undefined || mine ? undefined : fitName(name),
      metadata: fitMetadata(
        { source: format.name, ...options.metadata },
        { ...(edited && { [EDITED]: edited.iso }), ...entry.metadata },
      ),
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
      const text = await runInSlices(cleaningSteps(item.text, removed));
      if (removed.unclosed > 0) tally.warn(`${UNCLOSED_SPAN} (${item.where}).`, 'unclosed');
      if (text === '') tally.skip('no text');
      else if (text.length > limits.message) tally.damage(item.where, TOO_LONG);
      else yield* fresh(identifier.push(await prepare({ ...item, text })));
    }
  }
  yield* fresh(identifier.flush());
  for (const notice of removalNotices(removed)) tally.warn(notice);

  const names = [...speakers].join(', ');
  if (options.me !== undefined && !foundMe && speakers.size > 0 && !format.mayLackUser) {
    tally.warn(`Nobody in it is called ${options.me}. Its speakers include ${names}.`);
  } else if (options.me === undefined && format.hasParticipants && speakers.size > 0) {
    tally.warnOnce(
      'Each speaker is remembered by name',
      ` (${names}). On a chat's first import, --me NAME says which of them is you.`,
    );
  }
}

export interface SaidTime {
  iso: string;
  /** The same however the time is spelled, and whichever zone the import assumes. */
  key: number;
}

/** Returns a parser for one file's times. At the first ambiguous date, it reads the whole file to infer the order. */
function timeReader(
  format: Format,
  file: TextFile,
  options: ImportOptions,
): (written: string | number) => Promise<SaidTime | undefined> {
  const place = inTimeZone(options.timeZone);
  let order = options.dateOrder;

  async function* orderedDates(): AsyncGenerator<Dated> {
    for await (const item of format.read(file, options)) {
      if (item.type !== 'entry' && item.type !== 'skip') continue;
      const { at, where = '' } = item;
      if (typeof at === 'string' && needsOrder(at)) yield { at, where };
    }
  }

  return async (written) => {
    if (typeof written === 'string' && !order && needsOrder(written))
      order = await inferDateOrder(orderedDates());
    const time = readTime(written, order ?? 'dmy');
    return time && { iso: formatInstant(place(time)), key: time.wallMs - (time.offsetMinutes ?? 0) * 60_000 };
  };
}
