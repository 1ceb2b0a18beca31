/** The headings under which `--help` lists the commands. */
export const GROUPS = {
  write: 'Remember:',
  read: 'Recall:',
  change: 'Correct and review:',
  connect: 'Connect an agent:',
  maintain: 'Maintain:',
} as const;

/** For `addHelpText('after', …)`. */
export function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  $ ${command}`).join('\n')}`;
}
