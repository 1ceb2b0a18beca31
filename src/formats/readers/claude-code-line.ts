import { digest } from '../digest.js';
import { type Item, type SkipReason, skip } from './format.js';
import {
  type Fields,
  fields,
  hasToolPart,
  joined,
  label,
  scalars,
  text,
  textParts,
} from './shared/fields.js';
import { withoutElements } from './shared/host-markup.js';

const HOST_TAGS =
  /<(system-reminder|(?:local-)?command-[a-z]+|bash-[a-z]+|ide_[a-z_]+|task-notification|teammate-message|[a-z-]+-hook)(?: [^<>]*)?>/g;
const HOST_NOTICE =
  /^(?:\[Request interrupted by user|This session is being continued from a previous conversation|Caveat: The messages below were generated)/;
const PEOPLE = [undefined, 'human', 'user', 'cli'];

/** What one line of a Claude Code transcript holds. Each line stands alone, so reading may start anywhere. */
export function readClaudeCodeLine(value: unknown, where: string): Item {
  const line = fields(value);
  const attachment = fields(line.attachment);
  const queued = attachment.type === 'queued_command' && (attachment.commandMode ?? 'prompt') === 'prompt';
  if (!queued && line.type !== 'user' && line.type !== 'assistant') return skip('not dialogue');

  const role = line.type === 'assistant' ? 'assistant' : 'user';
  const content = queued ? attachment.prompt : fields(line.message).content;
  const reason = whyNotDialogue(queued ? { ...line, ...attachment } : line, role, content);
  if (reason) return skip(reason);

  const parts = textParts(content);
  const words = joined(role === 'user' ? parts.map(typedByPerson) : parts);
  if (words === '') {
    return skip(parts.length > 0 ? 'written by the host' : hasToolPart(content) ? 'tool traffic' : 'no text');
  }
  const at = text(line.timestamp) ?? text(attachment.timestamp);
  const id = label(line.uuid) ?? (at === undefined ? undefined : digest(role, at));
  const metadata = scalars({ cwd: text(line.cwd), branch: text(line.gitBranch) });
  return { type: 'entry', where, conversation: label(line.sessionId), id, role, text: words, at, metadata };
}

function whyNotDialogue(line: Fields, role: string, content: unknown): SkipReason | undefined {
  const sender = text(fields(line.origin).kind);
  if (role === 'user' && (line.toolUseResult !== undefined || hasToolPart(content))) return 'tool traffic';
  if (line.isSidechain === true && sender !== 'human') return 'subagent';
  const synthetic = fields(line.message).model === '<synthetic>' || line.isApiErrorMessage === true;
  const injected = line.isMeta === true || line.isCompactSummary === true || !PEOPLE.includes(sender);
  return synthetic || injected ? 'written by the host' : undefined;
}

function typedByPerson(part: string): string {
  const words = withoutElements(part, HOST_TAGS).replace(/<\/?user-memory-input>/g, '');
  return HOST_NOTICE.test(words.trimStart()) ? '' : words;
}
