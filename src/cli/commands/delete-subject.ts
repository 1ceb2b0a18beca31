import type { DeleteSubjectOptions, DeletionReport } from '../../memory/reports/erasure.js';
import { keyValue, list } from '../arguments.js';
import type { DefineCommand } from '../cli.js';
import { EXIT } from '../exit-codes.js';
import { examples, GROUPS } from '../help.js';
import { indent, oneLine, plural } from '../output/terminal.js';
import { confirmed } from '../read-input.js';

type Flags = DeleteSubjectOptions['alsoErase'] & { dryRun?: boolean; yes?: boolean };

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.change)
    .description('remove a subject, all that it holds and its keys, beyond recovery')
    .argument('<id>', 'the subject')
    .option('--speaker <name>', 'also erase what they said in other subjects under this name')
    .option('--where <key=value>', 'or their messages there by metadata (repeatable)', keyValue)
    .option('--subjects <ids>', 'the other subjects to look in, such as team,company', list)
    .option('--prefix <text>', 'or those whose id begins so; "" for all')
    .option('--dry-run', 'say what would go, and delete nothing')
    .option('-y, --yes', "don't ask first (a terminal is asked; a script is not)")
    .addHelpText(
      'after',
      examples(
        'sediment delete-subject ada --dry-run',
        'sediment delete-subject ada --speaker Ada --prefix acme:',
      ),
    )
    .action((id: string, { dryRun, yes, ...elsewhere }: Flags) =>
      cli.withStore(async (store) => {
        const alsoErase = Object.keys(elsewhere).length > 0 ? elsewhere : undefined;
        if (process.stdin.isTTY && !yes && !dryRun) {
          cli.notify(
            ...describe(id, 'Would delete', await store.deleteSubject(id, { alsoErase, dryRun: true })),
          );
          if (!(await confirmed('Delete for good?'))) {
            cli.exitCode = EXIT.failure;
            return;
          }
        }
        const report = await store.deleteSubject(id, { alsoErase, dryRun, ...cli.longRunning });
        cli.print(report, () => describe(id, dryRun ? 'Would delete' : 'Deleted', report));
        if (report.scrubPending) cli.exitCode = EXIT.incomplete;
        cli.notify(...report.notices);
      }),
    );
};

function describe(
  id: string,
  verb: string,
  { existed, keyIds, elsewhere, ...own }: DeletionReport,
): string[] {
  const held = ({ memories, episodes }: Pick<DeletionReport, 'memories' | 'episodes'>): string =>
    `${plural(memories, 'memory', 'memories')} and ${plural(episodes, 'message')}`;
  return [
    existed ? `${verb} "${oneLine(id)}", with ${held(own)}.` : `Nothing is stored for "${oneLine(id)}".`,
    ...indent([
      ...keyIds.map((keyId) => `${verb} the key ${keyId}.`),
      ...elsewhere.map((other) => `${verb} ${held(other)} in "${oneLine(other.subject)}".`),
    ]),
  ];
}
