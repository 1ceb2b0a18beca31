import { authorshipOf, type HostMarkup } from '../messages/authorship.js';
import { type Fields, fields, label, scalars, text } from '../messages/fields.js';
import { readContent } from '../messages/read-message.js';
import { stableId } from '../names.js';
import { eachRecord, entriesOf, type Format, type ImportItem, type SkipReason, skip } from './format.js';

export const claudeCode: Format = {
  name: 'claude-code',
  description: 'a Claude Code transcript',
  matchesRecord(value) {
    const line = fields(value);
    const linked = 'parentUuid' in line || 'leafUuid' in line;
    const ofSession = ('sessionId' in line || 'uuid' in line) && !('content' in line) && !('text' in line);
    return typeof line.type === 'string' && (linked || ofSession);
  },
  read: (file) => eachRecord(file, readClaudeCodeLine),
};

const MARKUP: HostMarkup = {
  typed: /^(?:command-args|user-memory-input)$/,
  dropped:
    /^(?:system-reminder|(?:local-)?command-[a-z]+|bash-[a-z]+|ide_opened_file|task-notification|teammate-message|[a-z-]+-hook)$/,
};
const HOST_NOTICE =
  /^(?:\[Request interrupted by user|This session is being continued from a previous conversation|Caveat: The messages below were generated)/;
const PEOPLE = [undefined, 'human', 'user', 'cli'];

/** What one line of a Claude Code transcript holds. Each line stands alone, so reading may start anywhere. */
export function readClaudeCodeLine(value: unknown, where: string): ImportItem[] {
  const line = fields(value);
  const attachment = fields(line.attachment);
  const queued = attachment.type === 'queued_command' && (attachment.commandMode ?? 'prompt') === 'prompt';
  if (!queued && line.type !== 'user' && line.type !== 'assistant') return [skip('not dialogue')];

  const role = line.type === 'assistant' ? 'assistant' : 'user';
  const content = readContent(queued ? attachment.prompt : fields(line.message).content);
  const usesTools = content.omitted.has('tool traffic');
  const reason = whyNotDialogue(queued ? { ...line, ...attachment } : line, role === 'user' && usesTools);
  if (reason) return [skip(reason)];

  const spoken = content.spoken.filter((part) => role !== 'user' || !HOST_NOTICE.test(part.trimStart()));
  const authorship = authorshipOf(role, { ...content, spoken }, { host: MARKUP });
  const ifEmpty = content.spoken.length > 0 ? 'written by the host' : usesTools ? 'tool traffic' : 'no text';
  const at = text(line.timestamp) ?? text(attachment.timestamp);
  const id = label(line.uuid) ?? (at === undefined ? undefined : stableId(role, at));
  const metadata = scalars({ cwd: text(line.cwd), branch: text(line.gitBranch) });
  return entriesOf(
    { where, conversation: label(line.sessionId), id, role, at, metadata, isHeadless: isHeadlessLine(line) },
    authorship,
    ifEmpty,
  );
}

export function isHeadlessLine({ entrypoint }: Fields): boolean {
  return text(entrypoint)?.startsWith('sdk-') ?? false;
}

function whyNotDialogue(line: Fields, holdsResult: boolean): SkipReason | undefined {
  const sender = text(fields(line.origin).kind);
  if (holdsResult || (line.type === 'user' && line.toolUseResult !== undefined)) return 'tool traffic';
  if (line.isSidechain === true && sender !== 'human') return 'subagent';
  const synthetic = fields(line.message).model === '<synthetic>' || line.isApiErrorMessage === true;
  const injected = line.isMeta === true || line.isCompactSummary === true || !PEOPLE.includes(sender);
  return synthetic || injected ? 'written by the host' : undefined;
}
