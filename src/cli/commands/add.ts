import { existsSync } from 'node:fs';
import { Option } from 'commander';
import { SedimentError } from '../../memory/errors.js';
import type { Metadata } from '../../memory/records/episode.js';
import { type Role, roles } from '../../memory/vocabulary.js';
import { keyValue, time } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { consolidateAfterWrite } from '../consolidating.js';
import { examples, GROUPS } from '../help.js';
import { textFrom } from '../read-input.js';

interface Flags {
  role: Role;
  id?: string;
  at?: string;
  conversation?: string;
  metadata?: Metadata;
  consolidate: boolean;
}

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.write)
    .description('add one message, and keep what lasts in it')
    .argument('[text...]', 'the message (default: stdin)')
    .addOption(new Option('--role <role>', 'who wrote it').choices(roles).default('user'))
    .option('--conversation <name>', 'the conversation that it belongs to')
    .option('--id <id>', 'its id there; new text under a known id is an edit')
    .option('--at <time>', 'when it was said (default: now)', time)
    .option('--metadata <key=value>', 'a label to filter by (repeatable)', keyValue)
    .option('--no-consolidate', 'only store it')
    .addHelpText(
      'after',
      examples(
        'sediment add "I moved to Austin last week."',
        'sediment add --conversation chat-1 --at 2026-10-29T09:00-05:00 < message.txt',
      ),
    )
    .action(async (words: string[], { role, id, at, conversation, metadata, consolidate }: Flags) => {
      if (words.length === 1 && /\.\w+$/.test(words[0] ?? '') && existsSync(words[0] ?? '')) {
        throw new SedimentError(
          'invalid_input',
          `${words[0]} is a file. Use "sediment import" for a conversation, or pipe one message in.`,
        );
      }
      const content = await textFrom(words);
      await cli.withMemory(
        async (memory) => {
          const result = await memory.add([{ role, id, at, content }], { conversation, metadata });
          cli.print(result, ({ episodeIds }) =>
            episodeIds.length > 0
              ? `Added ${episodeIds.join(' and ')}.`
              : 'Nothing added: the message is known already, was erased before, or is empty.',
          );
          cli.notify(...(result.notices ?? []));
          if (consolidate) await consolidateAfterWrite(cli, memory);
        },
        { create: true },
      );
    });
};
