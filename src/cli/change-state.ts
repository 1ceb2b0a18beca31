import type { Command } from 'commander';
import type { ChangeOptions } from '../store/methods/writing.js';
import type { DefineCommand } from './cli.js';
import { examples, GROUPS } from './help.js';
import { renderOutcome } from './output/outcomes.js';

export function withChangeOptions(command: Command): Command {
  return command
    .helpGroup(GROUPS.change)
    .argument('<id>', "the memory's id")
    .option('--reason <text>', 'why, for its history')
    .option('--expected-change-id <id>', 'fail unless this is still its latest change');
}

/** `retract`, `resolve` and `reopen` differ only in their names. */
export function changeState(
  method: 'retract' | 'resolve' | 'reopen',
  description: string,
  reason: string,
): DefineCommand {
  return (command, cli) => {
    withChangeOptions(command)
      .description(description)
      .addHelpText('after', examples(`sediment ${method} m_0my2orddvdye7rby --reason "${reason}"`))
      .action(async (id: string, options: ChangeOptions) => {
        cli.print(await cli.withMemory((memory) => memory[method](id, options)), renderOutcome);
      });
  };
}
