import { readdirSync } from 'node:fs';
import { Command } from 'commander';
import { SedimentError } from '../memory/errors.js';
import type { Cli, DefineCommand } from './cli.js';
import { GROUPS, MEANT } from './help.js';

/** Loads only the command that was named, so that it starts fast. Help loads them all. */
export async function loadCommands(program: Command, cli: Cli, named = ''): Promise<Command[]> {
  const meant = Object.keys(MEANT).filter((name) => MEANT[name]?.includes(named));
  if (meant.length > 0) {
    throw new SedimentError(
      'invalid_input',
      `There is no command "${named}". Did you mean ${meant.join(' or ')}?`,
    );
  }
  const files = readdirSync(new URL('./commands', import.meta.url));
  const names = files.flatMap((file) => /^([a-z-]+)\.js$/.exec(file)?.[1] ?? []);
  const commands: Command[] = [];
  for (const name of names.includes(named) ? [named] : names) {
    const { define }: { define: DefineCommand } = await import(`./commands/${name}.js`);
    const command = new Command(name).copyInheritedSettings(program);
    define(command, cli);
    commands.push(command);
  }
  const groups: string[] = Object.values(GROUPS);
  return commands.sort((a, b) => groups.indexOf(a.helpGroup()) - groups.indexOf(b.helpGroup()));
}
