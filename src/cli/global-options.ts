import { Command, Option } from 'commander';

const GLOBAL_OPTIONS = {
  '--db <path|url>': 'a SQLite file or a postgres:// URL (default: in your data folder)',
  '--subject <id>': 'whose memory (default: "default")',
  '--also-read <ids>': 'other subjects for recall, context and ask to read, such as team,company',
  '--scope <name>': 'a project or agent: reads see it and "global", and writes go to it',
  '--speaker <name>': 'whom "I" means',
  '--model <provider:name>': 'a language model, such as ollama:qwen3',
  '--config <file>': 'settings as JSON (default: ~/.config/sediment/config.json)',
  '--json': 'print the result as JSON',
};

/**
 * Global flags may stand before or after the command, but one that the command has itself is the command's after it.
 * So `erase --speaker Ines` selects her words, and a `--speaker` in a shell alias selects nothing.
 */
export function addGlobalOptions(program: Command, command?: Command): Command {
  const own = command ? [command, ...command.commands].flatMap(({ options }) => options) : [];
  for (const [flags, description] of Object.entries(GLOBAL_OPTIONS)) {
    const option = new Option(flags, description);
    if (!own.some(({ long }) => long === option.long)) program.addOption(option);
  }
  return program;
}

/** The values of the global flags before the command, and the words from the command on. */
export function splitAtCommand(args: string[]): { leading: Record<string, unknown>; rest: string[] } {
  const parser = addGlobalOptions(new Command()).passThroughOptions().exitOverride();
  const { operands, unknown } = parser.parseOptions(args);
  return { leading: parser.opts(), rest: [...operands, ...unknown] };
}
