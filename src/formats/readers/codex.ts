import { type Entry, type Format, type Item, skip } from './format.js';
import { eachRecord } from './shared/each-record.js';
import { type Fields, fields, isObject, joined, label, scalars, text, textParts } from './shared/fields.js';
import { withoutElements } from './shared/host-markup.js';

const ENVELOPES = ['session_meta', 'response_item', 'event_msg', 'turn_context'];
const TURN_ENDS = ['task_complete', 'turn_aborted'];
const HOST_TAGS =
  /<(environment_context|user_instructions|user_shell_command|user_action|turn_aborted|subagent_notification|hook_prompt|skill|image)(?: [^<>]*)?>/g;
const EDITOR_REQUEST = '## My request for Codex:';

/** A message is logged twice: as the event that the user saw, and as the item that the model saw. */
interface Logged {
  as: 'event' | 'item';
  role: 'user' | 'assistant';
  text: string;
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

export class Rollout {
  #session: Fields | undefined;
  #delegated = false;
  #turn: (Entry & Logged)[] = [];

  *read(line: Fields, where: string): Generator<Item> {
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
    if (logged.text === '') return yield skip(logged.role === 'user' ? 'written by the host' : 'no text');

    if (logged.role === 'user' && this.#turn.at(-1)?.role === 'assistant') yield* this.endTurn();
    const session = this.#session ?? {};
    const at = text(line.timestamp) ?? text(session.timestamp);
    const metadata = scalars({ cwd: text(session.cwd), branch: text(fields(session.git).branch) });
    const conversation = label(session.id) ?? label(session.session_id);
    this.#turn.push({ type: 'entry', where, conversation, at, metadata, ...logged });
  }

  /** Items also hold context that poses as the user, so they count only where a turn has no events. */
  *endTurn(): Generator<Item> {
    const turn = this.#turn.splice(0);
    const rolesWithEvents = new Set(turn.filter(({ as }) => as === 'event').map(({ role }) => role));
    for (const { as, ...entry } of turn) {
      yield as === 'item' && rolesWithEvents.has(entry.role) ? skip('repeated in the file') : entry;
    }
  }
}

function dialogueIn(envelope: unknown, payload: Fields): Logged | undefined {
  if (envelope === 'event_msg') {
    const item = fields(payload.item);
    const kind = payload.type === 'item_completed' ? item.type : payload.type;
    const parts = textParts(payload.message ?? item.content);
    if (kind === 'user_message' || kind === 'UserMessage') {
      return { as: 'event', role: 'user', text: joined(parts.map(typedByPerson)) };
    }
    if (kind !== 'agent_message' && kind !== 'AgentMessage') return undefined;
    return { as: 'event', role: 'assistant', text: joined(parts) };
  }
  if (payload.type !== 'message') return undefined;
  const parts = textParts(payload.content);
  if (payload.role === 'assistant') return { as: 'item', role: 'assistant', text: joined(parts) };
  if (payload.role !== 'user') return undefined;
  return {
    as: 'item',
    role: 'user',
    text: joined(parts.filter((part) => !isInjected(part)).map(typedByPerson)),
  };
}

function isInjected(part: string): boolean {
  const words = part.trim();
  return words.startsWith('# AGENTS.md instructions') || (/^<\/?[a-z]/i.test(words) && words.endsWith('>'));
}

function typedByPerson(part: string): string {
  const request = part.startsWith('# ') ? part.lastIndexOf(EDITOR_REQUEST) : -1;
  return withoutElements(request === -1 ? part : part.slice(request + EDITOR_REQUEST.length), HOST_TAGS);
}
