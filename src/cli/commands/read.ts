import type { Surface } from '../../memory/records/surface.js';
import { GLOBAL_SCOPE } from '../../memory/vocabulary.js';
import type { AskOptions } from '../../recall/ask/ask-schemas.js';
import type { ContextOptions, RecallOptions } from '../../recall/recall-schemas.js';
import { type DefineCommand, textFrom } from '../cli.js';
import { GROUPS, integer, json, withRecallOptions } from '../command.js';
import { renderAnswer, renderHits } from '../output/hits.js';
import { indent, oneLine, safe, style } from '../output/terminal.js';

const recall: DefineCommand = (command, cli) => {
  withRecallOptions(command)
    .helpGroup(GROUPS.read)
    .description('find the memories and messages that bear on a query')
    .argument('[query...]', 'plain words (default: stdin)')
    .option('--limit <n>', 'how many hits to show (default: 10)', integer)
    .option('--explain', 'show what each hit owes its score to')
    .examples(
      'sediment recall "where does Maya live?"',
      'sediment recall employer --as-of 2025-06-01',
      'sediment recall deploys --only memories --explain',
    )
    .action(async (words: string[], options: RecallOptions) => {
      const query = await textFrom(words);
      await cli.printWithNotices(
        (memory) => memory.recall(query, options),
        ({ hits }) => (hits.length > 0 ? renderHits(hits) : 'Nothing relevant.'),
      );
    });
};

const context: DefineCommand = (command, cli) => {
  withRecallOptions(command)
    .helpGroup(GROUPS.read)
    .description('print what a prompt should know, within a token budget')
    .argument('[query...]', 'plain words, or "-" for stdin (default: the surface alone)')
    .option('--tokens <n>', 'the budget (default: 2000)', integer)
    .option('--characters <n>', 'a second budget, in characters', integer)
    .option('--limit <n>', 'the most hits to include (default: as many as fit)', integer)
    .option('--no-surface', 'leave out the surface')
    .option('--explain', 'with --json, say what each hit owes its score to')
    .examples('sediment context "plan the offsite" --tokens 800', 'sediment context')
    .action(async (words: string[], options: ContextOptions) => {
      const query = words.length > 0 ? await textFrom(words) : '';
      await cli.printWithNotices(
        (memory) => memory.context(query, options),
        ({ text }) => safe(text),
      );
    });
};

const ask: DefineCommand = (command, cli) => {
  withRecallOptions(command)
    .helpGroup(GROUPS.read)
    .description('answer a question from memory, and quote the source')
    .argument('[question...]', 'in plain words (default: stdin)')
    .option('--limit <n>', 'the most hits to answer from (default: 20)', integer)
    .option('--searches <n>', 'how many more searches a language model may ask for (default: 6)', integer)
    .option('--schema <json>', 'a JSON Schema, for a typed answer from a language model', json)
    .option('--explain', 'show what was recalled, and what each hit owes its score to')
    .examples(
      'sediment ask "Which port does staging use?"',
      'sediment ask --as-of 2025-06-01 "Where do I live?"',
    )
    .action(async (words: string[], options: AskOptions) => {
      const question = await textFrom(words);
      await cli.printWithNotices(
        (memory) => memory.ask(question, { ...options, ...cli.longRunning }),
        renderAnswer,
      );
    });
};

const surface: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.read)
    .description('print what an agent is told unprompted')
    .examples('sediment surface', 'sediment --scope billing --json surface')
    .action(async () => {
      const { surface, scopes } = await cli.withMemory(async (memory) => ({
        surface: await memory.surface(),
        scopes: cli.settings.scope === undefined ? (await memory.status()).scopes : [],
      }));
      cli.print(surface, ({ text }) => safe(text) || 'There is nothing to tell yet.');
      if (surface.text !== '') cli.notify(...noticesOn(surface));
      const others = scopes.filter((scope) => scope !== GLOBAL_SCOPE);
      if (others.length > 0)
        cli.notify(
          `This is the global surface. Give --scope for that of ${oneLine(others.join(', '), 200)}.`,
        );
    });
};

function noticesOn({ state, failure }: Surface): string[] {
  if (state === 'ready') return [];
  const remedy =
    state === 'failed'
      ? `${failure} Run \`sediment consolidate --retry\`.`
      : 'Run `sediment consolidate` to build it.';
  return [`The surface is ${state}, so these are current claims as they stand. ${remedy}`];
}

const profile: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.read)
    .description('fill in the fields of the "profile" setting from current memories')
    .examples('sediment profile', `SEDIMENT_PROFILE='{"home": "Where the user lives"}' sediment profile`)
    .action(async () => {
      await cli.printWithNotices(
        (memory) => memory.profile(cli.longRunning),
        ({ fields }) =>
          Object.entries(fields).flatMap(([name, field]) => [
            `${style.bold(name)}: ${field ? oneLine([field.value].flat().join(', ')) : style.dim('unknown')}`,
            ...indent(field?.citations.map(({ quote }) => style.dim(`"${oneLine(quote)}"`)) ?? []),
          ]),
      );
    });
};

export const commands = { recall, context, ask, surface, profile };
