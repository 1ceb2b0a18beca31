/** The headings under which `--help` lists the commands. */
export const GROUPS = {
  write: 'Remember:',
  read: 'Recall:',
  change: 'Correct:',
  review: 'Review:',
  entities: 'Entities and attributes:',
  connect: 'Connect an agent:',
  models: 'Models:',
  maintain: 'Maintain:',
} as const;

/** What other tools call these commands. They are hints, and not names to be kept. */
export const MEANT: Record<string, string[]> = {
  recall: ['search', 'find', 'query'],
  erase: ['forget', 'delete', 'remove', 'rm', 'reset', 'clear'],
  retract: ['forget'],
  correct: ['update', 'edit'],
  show: ['get'],
  list: ['ls', 'memories'],
};

/** For `addHelpText('after', …)`. */
export function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  $ ${command}`).join('\n')}`;
}
