import type { Status } from '../../memory/reports/status.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { renderFailedBatch } from '../output/consolidation.js';
import { details, oneLine, plural, table } from '../output/terminal.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.maintain)
    .description('count what the subject holds, name its scopes, and say what work waits')
    .addHelpText('after', examples('sediment status', 'sediment --subject maya --json status'))
    .action(async () => {
      const status = await cli.withMemory((memory) => memory.status());
      cli.print(status, () => renderStatus(cli.subject, status));
    });
};

function renderStatus(subject: string, status: Status): string[] {
  const { episodes, memories, scopes, pendingEpisodes, pendingCandidates, heldCandidates } = status;
  return [
    ...table([
      ['Subject', oneLine(subject)],
      ['Holds', details(plural(episodes, 'message'), plural(memories, 'current memory', 'current memories'))],
      ['Scopes', oneLine(scopes.join(', '))],
      ['Unread', pendingEpisodes > 0 && `${plural(pendingEpisodes, 'message')} (see "sediment consolidate")`],
      ['Paused', status.pausedBy !== undefined && `${status.pausedBy} (see "sediment consolidate")`],
      ['Undecided', pendingCandidates > 0 && plural(pendingCandidates, 'candidate')],
      ['Held', heldCandidates > 0 && `${plural(heldCandidates, 'candidate')} (see "sediment review")`],
    ]),
    ...status.failedBatches.map(renderFailedBatch),
  ];
}
