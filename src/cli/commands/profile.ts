import type { DefineCommand } from '../cli.js';
import { examples, GROUPS } from '../help.js';
import { indent, oneLine, style } from '../output/terminal.js';

export const define: DefineCommand = (command, cli) => {
  command
    .helpGroup(GROUPS.read)
    .description('fill in the fields of the "profile" setting from current memories')
    .addHelpText(
      'after',
      examples('sediment profile', `SEDIMENT_PROFILE='{"home": "Where the user lives"}' sediment profile`),
    )
    .action(async () => {
      const profile = await cli.withMemory((memory) => memory.profile(cli.longRunning));
      cli.notify(...profile.notices);
      cli.print(profile, ({ fields }) =>
        Object.entries(fields).flatMap(([name, field]) => [
          `${style.bold(name)}: ${field ? oneLine([field.value].flat().join(', ')) : style.dim('unknown')}`,
          ...indent(field?.citations.map(({ quote }) => style.dim(`"${oneLine(quote)}"`)) ?? []),
        ]),
      );
    });
};
