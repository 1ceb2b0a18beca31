import { Argument } from 'commander';
import { type Intent, intents } from '../../memory/vocabulary.js';
import type { ChangeOptions } from '../../store/methods/writing.js';
import { withChangeOptions } from '../change-state.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { oneLine, style } from '../output/terminal.js';
import { textFrom } from '../read-input.js';

export const define: DefineCommand = (command, cli) => {
  withChangeOptions(command)
    .helpGroup(GROUPS.review)
    .description('stage a change to a memory, and leave it to the decider')
    .addArgument(new Argument('<intent>', 'what should happen to it').choices(intents))
    .argument('[text...]', 'for revise: what it should say (default: stdin)')
    .addHelpText(
      'after',
      examples(
        'sediment propose m_0my2orddvdye7rby revise "Deploys happen on Mondays."',
        'sediment propose m_0my2orddvdye7rby resolve --reason "We chose PostgreSQL."',
      ),
    )
    .action(async (id: string, intent: Intent, words: string[], options: ChangeOptions) => {
      const text = intent === 'revise' || words.length > 0 ? await textFrom(words) : undefined;
      cli.print(
        await cli.withMemory((memory) => memory.propose(id, { ...options, intent, text })),
        ({ draft, id }) =>
          `${style.green(`Proposed to ${intent}:`)} ${oneLine(draft.claim)} ${style.dim(id)}`,
      );
    });
};
