import { cleanText } from '../../memory/text/clean-text.js';
import { type Authorship, authorshipOf, type HostMarkup } from '../messages/authorship.js';
import { type Fields, fields, isObject, label, scalars, text } from '../messages/fields.js';
import { readContent } from '../messages/read-message.js';
import { eachRecord, entriesOf, type Format, type ImportItem, skip } from './format.js';

const ENVELOPES = ['session_meta', 'response_item', 'event_msg', 'turn_context'];
const TURN_ENDS = ['task_complete', 'turn_aborted'];
const MARKUP: HostMarkup = {
  quoted: /^heartbeat$/,
  dropped:
    /^(?:environment_context|user_instructions|user_shell_command|user_action|turn_aborted|subagent_notification|hook_prompt|skill|image)$/,
};
/** An editor puts its context first, under headings, and the person's words under this one. */
const EDITOR_REQUEST = /^## My request(?: for \w+)?:/m;
const ROLE_OF_EVENT = new Map<unknown, LoggedMessage['role']>([
  ['user_message', 'user'],
  ['UserMessage', 'user'],
  ['agent_message', 'assistant'],
  ['AgentMessage', 'assistant'],
]);

/** A message is logged twice: as the event that the user saw, and as the item that the model saw. */
interface LoggedMessage {
  as: 'event' | 'item';
  role: 'user' | 'assistant';
  words: Authorship;
}

export const codex: Format = {
  name: 'codex',
  description: 'a Codex rollout',
  matchesRecord(value) {
    const line = fields(value);
    const enveloped = ENVELOPES.includes(line.type as string) && isObject(line.payload);
    return enveloped || line.record_type === 'state' || isEarlyHeader(line);
  },
  async *read(file) {
    const rollout = new Rollout();
    yield* eachRecord(file, (value, where) => rollout.read(fields(value), where));
    yield* rollout.endTurn();
  },
};

function isEarlyHeader(line: Fields): boolean {
  return 'id' in line && 'timestamp' in line && 'instructions' in line;
}

export function isHeadlessSession({ source, originator }: Fields): boolean {
  return source === 'exec' || originator === 'codex_exec';
}

export class Rollout {
  #session: Fields | undefined;
  #delegated = false;
  #turn: (Pick<LoggedMessage, 'as' | 'role'> & { items: ImportItem[] })[] = [];

  *read(line: Fields, where: string): Generator<ImportItem> {
    const payload = isObject(line.payload) ? line.payload : line;
    const isHeader = line.type === 'session_meta' || isEarlyHeader(line);
    if (isHeader || TURN_ENDS.includes(payload.type as string)) yield* this.endTurn();
    if (isHeader) {
      // A fork repeats its parent's header after its own.
      this.#session ??= payload;
      this.#delegated = [this.#session, payload].some(({ source }) => 'subagent' in fields(source));
    }
    const logged = dialogueIn(line.type, payload);
    if (!logged) return yield skip('not dialogue');
    if (this.#delegated) return yield skip('subagent');
    const { as, role, words } = logged;
    const session = this.#session ?? {};
    const at = text(line.timestamp) ?? text(session.timestamp);
    const metadata = scalars({ cwd: text(session.cwd), branch: text(fields(session.git).branch) });
    const conversation = label(session.id) ?? label(session.session_id);
    const items = entriesOf(
      { where, conversation, at, metadata, role, isHeadless: isHeadlessSession(session) },
      words,
      role === 'user' ? 'written by the host' : 'no text',
    );
    if (!items.some(({ type }) => type === 'entry')) return yield* items;
    if (role === 'user' && this.#turn.at(-1)?.role === 'assistant') yield* this.endTurn();
    this.#turn.push({ as, role, items });
  }

  /** Emits the turn's messages. Items also contain injected context under the user's role, so events are preferred. */
  *endTurn(): Generator<ImportItem> {
    const turn = this.#turn.splice(0);
    const rolesWithEvents = new Set(turn.filter(({ as }) => as === 'event').map(({ role }) => role));
    for (const { as, role, items } of turn) {
      yield* as === 'item' && rolesWithEvents.has(role) ? [skip('repeated in the file')] : items;
    }
  }
}

function dialogueIn(envelope: unknown, payload: Fields): LoggedMessage | undefined {
  if (envelope === 'event_msg') {
    const item = fields(payload.item);
    const role = ROLE_OF_EVENT.get(payload.type === 'item_completed' ? item.type : payload.type);
    return role && toLogged('event', role, readContent(payload.message ?? item.content).spoken);
  }
  const { type, role, content } = payload;
  if (type !== 'message' || (role !== 'user' && role !== 'assistant')) return undefined;
  const { spoken } = readContent(content);
  return toLogged('item', role, role === 'user' ? spoken.filter((part) => !isInjected(part)) : spoken);
}

function isInjected(part: string): boolean {
  const words = part.trim();
  const isElement = /^<\/?(?!heartbeat|pasted_content)[a-z]/i.test(words) && words.endsWith('>');
  return isElement || words.startsWith('# AGENTS.md instructions');
}

function toLogged(as: LoggedMessage['as'], role: LoggedMessage['role'], spoken: string[]): LoggedMessage {
  const words = authorshipOf(role, { spoken, attached: [] }, { host: MARKUP });
  return { as, role, words: role === 'user' ? withoutEditorContext(words) : words };
}

function withoutEditorContext(words: Authorship): Authorship {
  if (!/^\s*#/.test(words.own) || !EDITOR_REQUEST.test(words.own)) return words;
  const context = cleanText(words.own).split(EDITOR_REQUEST);
  return { ...words, own: context.pop() ?? '', quoted: [...context, ...words.quoted] };
}
