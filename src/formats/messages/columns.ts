import type { Role } from '../../memory/vocabulary.js';
import type { Fields } from './fields.js';

/** What people call the parts of a message, in JSON keys and table headers. Earlier names win. */
const NAMES = {
  text: 'content text message parts body utterance messagetext messagebody msg transcript',
  role: 'role',
  speaker:
    'name speaker speakername author authorname sender sendername from username user participant who person',
  at: 'at timestamp createdat datetime sentat created createtime messagedate date ts when timestampms createdatms createdtime creationtime creationtimestamp postedat sentdate senttime datesent dateunixtime unixtime epoch',
  clock: 'time',
  edited: 'editedat updatedat modifiedat',
  id: 'id messageid uuid',
  conversation: 'conversation conversationid chatid sessionid threadid chat session thread channel',
};
export type Column = keyof typeof NAMES;

const MEANINGS = new Map(
  Object.entries(NAMES).flatMap(([column, names]) =>
    names.split(' ').map((name, rank) => [name, { column: column as Column, rank }] as const),
  ),
);

/** The recognised names, best match first. Case, spacing and a unit in brackets are ignored. */
function rankColumns(names: readonly string[]): { column: Column; index: number }[] {
  const ranked = names.flatMap((name, index) => {
    const meaning = MEANINGS.get(name.toLowerCase().replace(/[([].*|[^\p{L}\p{N}]/gsu, ''));
    return meaning ? { ...meaning, index } : [];
  });
  return ranked.sort((one, other) => one.rank - other.rank || one.index - other.index);
}

/** Which of `names` holds each part. */
export function findColumns(names: readonly string[]): Partial<Record<Column, number>> {
  return Object.fromEntries(
    rankColumns(names)
      .map(({ column, index }) => [column, index])
      .reverse(),
  );
}

function filledEntries(record: Fields): [string, unknown][] {
  return Object.entries(record).filter(([, value]) => value !== null && value !== undefined && value !== '');
}

/** The value of each part in a JSON record. */
export function columnsOf(record: Fields): Partial<Record<Column, unknown>> {
  const entries = filledEntries(record);
  const columns = Object.entries(findColumns(entries.map(([key]) => key)));
  return Object.fromEntries(columns.map(([column, index]) => [column, entries[index]?.[1]]));
}

/** Every field of a record that is named like its time, the best first. */
export function timesOf(record: Fields): [field: string, value: unknown][] {
  const entries = filledEntries(record);
  const ranked = rankColumns(entries.map(([key]) => key));
  return (['at', 'clock'] as const).flatMap((wanted) =>
    ranked.filter(({ column }) => column === wanted).map(({ index }) => entries[index] as [string, unknown]),
  );
}

const TIME_WORD = /[tT]ime|[dD]ate|[eE]poch|(?:_a|[a-z]A)t$/;
const NOT_SAID_TIME = /updat|edit|modif|expir|delet|zone|birth/i;
const DATE = /^\s*(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?![\d.])/;

/** A field with no known meaning that looks like a time, by its name or by its value. */
export function strayTimeIn(entries: [name: string, value: unknown][]): string | undefined {
  return entries.find(([name, value]) => {
    const written = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
    const isTime =
      value instanceof Date || DATE.test(written) || (TIME_WORD.test(name) && /\d{4}/.test(written));
    return isTime && !NOT_SAID_TIME.test(name) && rankColumns([name]).length === 0;
  })?.[0];
}

const ROLE_NAMES: Record<Role, string[]> = {
  user: ['user', 'human'],
  assistant: [
    'assistant',
    'ai',
    'bot',
    'chatbot',
    'model',
    'agent',
    'gpt',
    'chatgpt',
    'gemini',
    'aimessagechunk',
  ],
  system: ['system'],
  developer: ['developer'],
  tool: ['tool', 'observation'],
  function: ['function'],
};

export function roleNamed(name: string | undefined): Role | undefined {
  const key = name?.trim().toLowerCase() ?? '';
  return (Object.keys(ROLE_NAMES) as Role[]).find((role) => ROLE_NAMES[role].includes(key));
}

/** Reads a speaker column, which often holds roles. "AI" and "ai" mean the assistant, but "Ai" is a given name. */
export function roleAndName(
  role: Role | undefined,
  speaker: string | undefined,
): { role: Role; name?: string } {
  const implied = speaker === 'Ai' ? undefined : roleNamed(speaker);
  if (implied && implied === (role ?? implied)) return { role: implied };
  return { role: role ?? 'user', name: speaker };
}

type Written = string | number | undefined;

/** Joins separate date and time columns. Either may hold the whole time by itself. */
export function joinTime(date: Written, clock: Written): Written {
  if (date === undefined || clock === undefined) return date ?? clock;
  return typeof date === 'string' &&
    !date.includes(':') &&
    /^\D*\d{1,2}(?:[:.h]\d\d|\s?[ap])/i.test(`${clock}`)
    ? `${date} ${clock}`
    : date;
}
