import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { safe } from '../output/terminal.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.models)
    .description('print the prompt for unread messages, to run on a model yourself')
    .addHelpText('after', examples('sediment extraction-prompt > prompt.txt'))
    .action(async () => {
      const prompt = await cli.withMemory((memory) => memory.extractionPrompt());
      cli.notify(
        prompt
          ? `Pipe the reply into: sediment apply-extraction --episode-ids ${prompt.episodeIds.join(',')}`
          : 'No message is waiting. Add or import with --no-consolidate to leave them unread.',
      );
      cli.print(prompt, () => (prompt ? safe(`${prompt.system}\n\n${prompt.user}`) : ''));
    });
};
