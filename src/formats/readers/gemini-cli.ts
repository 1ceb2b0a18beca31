import { cleanText } from '../../memory/text/clean-text.js';
import { authorshipOf, type HostMarkup } from '../messages/authorship.js';
import { roleNamed } from '../messages/columns.js';
import { type Fields, fields, joined, label, list, text, time } from '../messages/fields.js';
import { readContent } from '../messages/read-message.js';
import { readJsonRecords } from '../text/json-records.js';
import { openTextFile } from '../text/text-file.js';
import { eachRecord, entriesOf, type Format, type ImportItem, oncePerImport, skip } from './format.js';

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
    // A session that was copied out of Gemini CLI's folder has no marker.
    const marker = await file.source.nearby?.('../.project_root');
    const session = new Session(marker && (await readProject(marker, options)));
    yield* eachRecord(file, (value, where) => session.read(fields(value), where));
    yield* session.end();
  },
};

/** A session is one JSON document, or a log whose later lines repeat, change or remove earlier messages. */
class Session {
  #header: Fields = {};
  #messages: { id: string | undefined; items: ImportItem[] }[] = [];
  readonly #indexById = new Map<string | undefined, number>();

  constructor(private readonly project: GeminiProject | undefined) {}

  *read(record: Fields, where: string): Generator<ImportItem> {
    if ('sessionId' in record && !('type' in record)) {
      if (record.sessionId !== this.#header.sessionId) yield* this.end();
      this.#header = record;
    }
    const rewound = this.#indexById.get(label(record.$rewindTo));
    if (rewound !== undefined) {
      const abandoned = this.#messages.splice(rewound);
      for (const { id } of abandoned) this.#indexById.delete(id);
      yield skip('abandoned branch', abandoned.length);
    }
    const messages = 'type' in record ? [record] : list(record.messages ?? fields(record.$set).messages);
    for (const message of messages.map(fields)) {
      const id = label(message.id);
      const index = this.#indexById.get(id) ?? this.#messages.length;
      if (id !== undefined) this.#indexById.set(id, index);
      const items =
        this.#header.kind === 'subagent'
          ? [skip('subagent')]
          : readGeminiMessage(message, where, label(this.#header.sessionId));
      this.#messages[index] = { id, items };
    }
  }

  *end(): Generator<ImportItem> {
    this.#indexById.clear();
    const items = this.#messages.splice(0).flatMap((message) => message.items);
    if (!this.project) return yield* items;
    const { folder, typedSessions, typedPrompts } = this.project;
    // After `/clear`, the history still uses the old session's id, so look for the prompts' text too.
    const isHeadless =
      !typedSessions.has(label(this.#header.sessionId)) &&
      !items.some((item) => item.type === 'entry' && item.role === 'user' && typedPrompts.has(item.text));
    for (const item of items)
      yield item.type === 'entry' ? { ...item, isHeadless, metadata: { cwd: folder } } : item;
  }
}

function readGeminiMessage(message: Fields, where: string, conversation: string | undefined): ImportItem[] {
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
  typedSessions: Set<string | undefined>;
  typedPrompts: Set<string | undefined>;
}

/** `marker` is the file `.project_root`, which holds the path of the project's folder. */
const readProject = oncePerImport(async (marker) => {
  const folder = (await openTextFile(marker)).head.trim();
  const project: GeminiProject = { folder, typedSessions: new Set(), typedPrompts: new Set() };
  const history = await marker.nearby?.('logs.json');
  for await (const { value } of history ? readJsonRecords(await openTextFile(history)) : []) {
    const { sessionId, message } = fields(value);
    project.typedSessions.add(text(sessionId));
    project.typedPrompts.add(text(message)?.trim());
  }
  return project;
});
