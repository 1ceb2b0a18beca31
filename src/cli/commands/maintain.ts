import { repositoryScope } from '../../formats/repository.js';
import { type ExportOptions, exportFormats } from '../../formats/schemas.js';
import type { Check, Diagnosis, Finding, Status } from '../../memory/reports/status.js';
import type { SubjectsOptions } from '../../store/schemas.js';
import { type DefineCommand, EXIT } from '../cli.js';
import { GROUPS, withPageOptions } from '../command.js';
import { renderFailedBatch } from '../output/reports.js';
import { details, indent, morePages, oneLine, plural, style, table } from '../output/terminal.js';

const status: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.maintain)
    .description('count what the subject holds, name its scopes, and say what work waits')
    .examples('sediment status', 'sediment --subject maya --json status')
    .action(() =>
      cli.printResult(
        (memory) => memory.status(),
        (status) => renderStatus(cli.subject, status),
      ),
    );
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

const subjects: DefineCommand = (command, cli) => {
  withPageOptions(command)
    .helpGroup(GROUPS.maintain)
    .description('list the subjects in the store')
    .option('--prefix <text>', 'only those whose id begins so')
    .examples('sediment subjects --prefix acme:')
    .action(async (options: SubjectsOptions) => {
      cli.print(await cli.withStore((store) => store.subjects(options)), ({ items, nextCursor }) => [
        ...items.map(({ id }) => oneLine(id)),
        ...morePages(nextCursor),
      ]);
    });
};

const exportSubject: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.maintain)
    .description('write everything that a subject holds to a file')
    .argument('[file]', 'where to write (default, or "-": stdout)', '-')
    .choice(
      '--format <name>',
      'jsonl can be imported again; agents is what this repository taught (default: markdown for a .md file, else jsonl)',
      exportFormats,
    )
    .examples(
      'sediment export memory.jsonl',
      'sediment export memory.md',
      'sediment export --format agents >> AGENTS.md',
      'sediment export | gzip > memory.jsonl.gz',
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

const backup: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.maintain)
    .description('copy a SQLite store, even while it is in use')
    .argument('<file>', 'a new file, which --db can open')
    .examples('sediment backup memory-2026-10-29.db')
    .action((file: string) =>
      cli.withStore(async (store) => {
        const backup = await store.backup(file, cli.longRunning);
        cli.print(
          backup,
          ({ path, bytes }) => `Copied the store to ${oneLine(path)} (${(bytes / 1e6).toFixed(1)} MB).`,
        );
      }),
    );
};

const FINDINGS_SHOWN = 10;

const doctor: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.maintain)
    .description('check the database and the models, and verify what is stored')
    .option('--rebuild', 'first make the indexes again from the records')
    .option('--no-models', 'leave the models untried')
    .examples('sediment doctor', 'sediment --subject maya doctor --rebuild')
    .action(({ rebuild, models }: { rebuild?: boolean; models: boolean }) =>
      cli.withStore(async (store) => {
        // Only `--subject` limits the check. A default subject in the settings must not hide the others.
        const options = { subject: command.optsWithGlobals().subject, ...cli.longRunning };
        if (rebuild) {
          const { subjects } = await store.rebuild(options);
          cli.notify(
            `Rebuilt ${plural(subjects, 'subject')}. "sediment consolidate", or a worker, now remakes the vectors.`,
          );
        }
        const diagnosis = await store.doctor({ ...options, models });
        cli.print(diagnosis, renderDiagnosis);
        if (!diagnosis.ok) cli.exitCode = EXIT.failure;
      }),
    );
};

function renderDiagnosis({ ok, subjects, checks }: Diagnosis): string[] {
  const verdict = ok ? 'No check failed.' : style.red('Some checks failed.');
  return [...checks.flatMap(renderCheck), '', `Verified ${plural(subjects, 'subject')}. ${verdict}`];
}

function renderCheck({ name, status, detail, remedy, findings }: Check): string[] {
  const mark = { ok: style.green('✓'), warning: style.yellow('!'), failed: style.red('✗') }[status];
  const notes = findings.slice(0, FINDINGS_SHOWN).map(renderFinding);
  if (findings.length > FINDINGS_SHOWN) notes.push('… and more (see --json).');
  if (remedy) notes.push(remedy);
  return [`${mark} ${name.padEnd(9)} ${oneLine(detail)}`, ...indent(indent(notes))];
}

function renderFinding({ subject, problem, count, examples }: Finding): string {
  return `${oneLine(subject)}: ${count} × ${oneLine(problem)} ${style.dim(oneLine(examples.join(' ')))}`;
}

const reread: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.maintain)
    .description('read the stored messages again with the present engine')
    .option('--dry-run', 'list what would change, and change nothing')
    .examples('sediment reread --dry-run', 'sediment reread')
    .action(async ({ dryRun }: { dryRun?: boolean }) => {
      await cli.printWithNotices(
        (memory) => memory.reread({ dryRun, ...cli.longRunning }),
        ({ episodes, kept, retired, added, changes }) => [
          ...(dryRun ? changes : []).map(({ action, claim }) =>
            action === 'add' ? style.green(`+ ${oneLine(claim)}`) : style.yellow(`- ${oneLine(claim)}`),
          ),
          details(
            `${plural(episodes, 'message')} read again`,
            `${kept} kept`,
            `${retired} ${dryRun ? 'to retire' : 'retired'}`,
            `${added} ${dryRun ? 'to add' : 'added'}`,
          ),
        ],
      );
    });
};

const upkeep: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.maintain)
    .description('order events, draw insights and summarise old events')
    .examples('sediment upkeep', 'sediment list --kinds insight,summary')
    .action(async () => {
      await cli.printWithNotices(
        (memory) => memory.upkeep(cli.longRunning),
        ({ insights, summaries, ordered, stale, held, rejected, reasons }) => [
          details(
            insights > 0 && plural(insights, 'insight'),
            summaries > 0 && plural(summaries, 'summary', 'summaries'),
            ordered > 0 && `${plural(ordered, 'event')} ordered`,
            stale > 0 && `${stale} gone stale`,
            held > 0 && `${held} held for review`,
            rejected > 0 && `${rejected} rejected`,
          ) || 'Nothing new.',
          ...indent(reasons.map(({ reason, count }) => `${count} × ${oneLine(reason)}`)),
        ],
      );
    });
};

export const commands = { status, subjects, export: exportSubject, backup, doctor, reread, upkeep };
