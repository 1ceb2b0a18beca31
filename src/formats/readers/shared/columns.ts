import type { Role } from '../../../memory/vocabulary.js';

/** What people call the parts of a message, in JSON keys and table headers. Earlier names win. */
const NAMES = {
  text: 'content text message parts body utterance messagetext messagebody msg transcript',
  role: 'role',
  speaker:
    'name speaker speakername author authorname sender sendername from username user participant who person',
  at: 'at timestamp createdat datetime sentat created createtime messagedate date ts when',
  clock: 'time',
  id: 'id messageid uuid',
  conversation: 'conversation conversationid chatid sessionid threadid chat session thread channel',
};
export type Column = keyof typeof NAMES;

const MEANINGS = new Map(
  Object.entries(NAMES).flatMap(([column, names]) =>
    names.split(' ').map((name, rank) => [name, { column: column as Column, rank }] as const),
  ),
);

/** Which of `names` holds each part. Case, spacing and a unit in brackets don't matter. */
export function findColumns(names: readonly string[]): Partial<Record<Column, number>> {
  const ranked = names.flatMap((name, index) => {
    const meaning = MEANINGS.get(name.toLowerCase().replace(/[([].*|[^\p{L}\p{N}]/gsu, ''));
    return meaning ? { ...meaning, index } : [];
  });
  ranked.sort((one, other) => other.rank - one.rank || other.index - one.index);
  return Object.fromEntries(ranked.map(({ column, index }) => [column, index]));
}

const ROLE_NAMES: Record<Role, string[]> = {
  user: ['user', 'human'],
  assistant: ['assistant', 'ai', 'bot', 'chatbot', 'model', 'agent', 'gpt', 'chatgpt'],
  system: ['system'],
  developer: ['developer'],
  tool: ['tool', 'observation'],
  function: ['function'],
};

export function roleNamed(name: string | undefined): Role | undefined {
  const key = name?.trim().toLowerCase() ?? '';
  return (Object.keys(ROLE_NAMES) as Role[]).find((role) => ROLE_NAMES[role].includes(key));
}

/** A speaker column often holds roles. "Ai" is also a given name, so there only "AI" and "ai" are the machine. */
export function whoSpeaks(
  role: Role | undefined,
  speaker: string | undefined,
): { role: Role; name?: string } {
  const implied = speaker === 'Ai' ? undefined : roleNamed(speaker);
  if (implied && implied === (role ?? implied)) return { role: implied };
  return { role: role ?? 'user', name: speaker };
}

type Written = string | number | undefined;

/** `time` may be the whole time, or the clock that goes with a separate date. */
export function joinTime(date: Written, clock: Written): Written {
  if (date === undefined || clock === undefined) return date ?? clock;
  return typeof date === 'string' &&
    !date.includes(':') &&
    /^\D*\d{1,2}(?:[:.h]\d\d|\s?[ap])/i.test(`${clock}`)
    ? `${date} ${clock}`
    : date;
}
