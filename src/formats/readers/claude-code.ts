import { readClaudeCodeLine } from './claude-code-line.js';
import type { Format } from './format.js';
import { eachRecord } from './shared/each-record.js';
import { fields } from './shared/fields.js';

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
