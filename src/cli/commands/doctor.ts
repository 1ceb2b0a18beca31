import type { Check, Diagnosis, Finding } from '../../memory/reports/status.js';
import type { DefineCommand } from '../cli.js';
import { EXIT } from '../exit-codes.js';
import { examples, GROUPS } from '../help.js';
import { indent, oneLine, plural, style } from '../output/terminal.js';

const FINDINGS_SHOWN = 10;

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.maintain)
    .description('check the database and the models, and verify what is stored')
    .option('--rebuild', 'first make the indexes again from the records')
    .option('--no-models', 'leave the models untried')
    .addHelpText('after', examples('sediment doctor', 'sediment --subject maya doctor --rebuild'))
    .action(({ rebuild, models }: { rebuild?: boolean; models: boolean }) =>
      cli.withStore(async (store) => {
        // Only the flag narrows it: a default subject in the settings must not hide the others.
        const options = { subject: command.optsWithGlobals().subject, ...cli.longRunning };
        if (rebuild) {
          const { subjects } = await store.rebuild(options);
          cli.notify(
            `Rebuilt ${plural(subjects, 'subject')}. "sediment consolidate", or a worker, now remakes the vectors.`,
          );
        }
        const diagnosis = await store.doctor({ ...options, models });
        cli.print(diagnosis, render);
        if (!diagnosis.ok) cli.exitCode = EXIT.failure;
      }),
    );
};

function render({ ok, subjects, checks }: Diagnosis): string[] {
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
