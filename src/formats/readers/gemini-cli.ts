import { cleanText } from '../../memory/text/clean-text.js';
import { authorshipOf, type HostMarkup } from '../messages/authorship.js';
import { roleNamed } from '../messages/columns.js';
import { type Fields, fields, joined, label, list, text, time } from '../messages/fields.js';
import { readContent } from '../messages/read-message.js';
import type { ImportOptions } from '../schemas.js';
import type { Source } from '../sources/source.js';
import { readJsonRecords } from '../text/json-records.js';
import { openTextFile } from '../text/text-file.js';
import { eachRecord, entriesOf, type Format, type Item, skip } from './format.js';

const MARKUP: HostMarkup = { dropped: /^(?:session_context|loaded_context|state_snapshot)$/ };
const HOST_NOTICE = /^(?:This is the Gemini CLI\. We are setting up|System: )/;
/** The files that a prompt names with @ follow it, between these lines. */
const FILES = { start: '--- Content from referenced files ---', end: '--- End of content ---' };

export const geminiCli: Format = {
  name: 'gemini-cli',
  description: 'a Gemini CLI session',
  matchesRecord(value) {
    const record = fields(value);
    const hasReply = list(record.messages).some((message) => fields(message).type === 'gemini');
    return 'sessionId' in record && ('projectHash' in record || hasReply);
  },
  async *read(file, options) {
    const session = new Session(await projectOf(file.source, options));
    yield* eachRecord(file, (value, where) => session.read(fields(value), where));
    yield* session.end();
  },
};

/** A session is one JSON document, or a log whose later lines repeat, change or remove earlier messages. */
class Session {
  #header: Fields = {};
  #messages: { id: string | undefined; items: Item[] }[] = [];
  readonly #places = new Map<string | undefined, number>();

  constructor(private readonly project: GeminiProject | undefined) {}

  *read(record: Fields, where: string): Generator<Item> {
    if ('sessionId' in record && !('type' in record)) {
      if (record.sessionId !== this.#header.sessionId) yield* this.end();
      this.#header = record;
    }
    const rewound = this.#places.get(label(record.$rewindTo));
    if (rewound !== undefined) {
      const abandoned = this.#messages.splice(rewound);
      for (const { id } of abandoned) this.#places.delete(id);
      yield skip('abandoned branch', abandoned.length);
    }
    const messages = 'type' in record ? [record] : list(record.messages ?? fields(record.$set).messages);
    for (const message of messages.map(fields)) {
      const id = label(message.id);
      const common = this.#places.get(id) ?? this.#messages.length;
      if (id !== undefined) this.#places.set(id, common);
      const items =
        this.#header.kind === 'subagent'
          ? [skip('subagent')]
          : readGeminiMessage(message, where, label(this.#header.sessionId));
      this.#messages[common] = { id, items };
    }
  }

  *end(): Generator<Item> {
    this.#places.clear();
    const items = this.#messages.splice(0).flatMap((message) => message.items);
    if (!this.project) return yield* items;
    const { folder, typedIn, typed } = this.project;
    // After `/clear` the history goes on under the old session's id, so the prompts are looked for too.
    const isHeadless =
      !typedIn.has(label(this.#header.sessionId)) &&
      !items.some((item) => item.type === 'entry' && item.role === 'user' && typed.has(item.text));
    for (const item of items)
      yield item.type === 'entry' ? { ...item, isHeadless, metadata: { cwd: folder } } : item;
  }
}

function readGeminiMessage(message: Fields, where: string, conversation: string | undefined): Item[] {
  const role = roleNamed(text(message.type));
  if (role !== 'user' && role !== 'assistant') return [skip('not dialogue')];
  const content = readContent(message.content ?? message.parts);
  const common = { where, conversation, id: label(message.id), role, at: time(message.timestamp) };
  const ifEmpty = content.omitted.has('tool traffic') || message.toolCalls ? 'tool traffic' : 'no text';
  if (role === 'assistant') return entriesOf(common, authorshipOf(role, content), ifEmpty);

  const prompt = joined(content.spoken);
  if (HOST_NOTICE.test(prompt)) return [skip('written by the host')];
  const { own, quoted, ...outcome } = authorshipOf(role, content, { host: MARKUP });
  const [typed = '', ...files] = own.includes(FILES.start) ? cleanText(own).split(FILES.start) : [own];
  const attached = files.map((each) => each.replace(FILES.end, ''));
  // If a slash command was expanded into a longer prompt, `displayContent` has what the person typed.
  const shown = joined(readContent(message.displayContent).spoken);
  const isExpanded = shown.startsWith('/') && shown !== typed.trim();
  const words = isExpanded ? { own: shown.replace(/^\S+/, ''), quoted: [typed] } : { own: typed, quoted: [] };
  return entriesOf(
    common,
    { own: words.own, quoted: [...words.quoted, ...quoted, ...attached], ...outcome },
    ifEmpty,
  );
}

/** Details that Gemini CLI stores for a project, and not in each session's file. */
interface GeminiProject {
  folder: string;
  /** The session ids and prompts in its terminal's history. A headless run (`gemini -p`) adds nothing there. */
  typedIn: Set<string | undefined>;
  typed: Set<string | undefined>;
}

/** A project has many sessions, so an import reads its history once. */
const lastRead = new WeakMap<ImportOptions, { marker: string; project: GeminiProject }>();

/** Undefined for a session that was copied out of Gemini CLI's folder. */
async function projectOf(source: Source, options: ImportOptions): Promise<GeminiProject | undefined> {
  const marker = await source.nearby?.('../.project_root');
  if (!marker) return undefined;
  const known = lastRead.get(options);
  if (known?.marker === marker.name) return known.project;

  const folder = (await openTextFile(marker)).head.trim();
  const project: GeminiProject = { folder, typedIn: new Set(), typed: new Set() };
  const history = await source.nearby?.('../logs.json');
  for await (const { value } of history ? readJsonRecords(await openTextFile(history)) : []) {
    const { sessionId, message } = fields(value);
    project.typedIn.add(text(sessionId));
    project.typed.add(text(message)?.trim());
  }
  lastRead.set(options, { marker: marker.name, project });
  return project;
}
