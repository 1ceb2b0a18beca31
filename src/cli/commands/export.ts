import { Option } from 'commander';
import { repositoryScope } from '../../formats/repository.js';
import { type ExportOptions, exportFormats } from '../../formats/schemas.js';
import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { oneLine, plural } from '../output/terminal.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.maintain)
    .description('write everything that a subject holds to a file')
    .argument('[file]', 'where to write (default, or "-": stdout)', '-')
    .addOption(
      new Option(
        '--format <name>',
        'jsonl can be imported again; agents is what this repository taught (default: markdown for a .md file, else jsonl)',
      ).choices(exportFormats),
    )
    .addHelpText(
      'after',
      examples(
        'sediment export memory.jsonl',
        'sediment export memory.md',
        'sediment export --format agents >> AGENTS.md',
        'sediment export | gzip > memory.jsonl.gz',
      ),
    )
    .action((file: string, options: ExportOptions) =>
      cli.withMemory(
        async (memory) => {
          const { signal, onProgress } = cli.longRunning;
          const report = await (file === '-'
            ? memory.export(process.stdout, { ...options, signal })
            : memory.export(file, { ...options, signal, onProgress }));
          if (file === '-') return;
          cli.print(
            report,
            ({ episodes, memories }) =>
              `Exported ${plural(episodes, 'message')} and ${plural(memories, 'memory', 'memories')} to ${oneLine(file)}.`,
          );
        },
        { scope: options.format === 'agents' ? repositoryScope(process.cwd()) : undefined },
      ),
    );
};
