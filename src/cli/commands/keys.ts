import { type AccessKey, createKey, listKeys, revokeKey } from '../../ledger/access.js';
import { SedimentError } from '../../memory/errors.js';
import type { StoreInternals } from '../../store/open-store.js';
import type { DefineCommand } from '../cli.js';
import { GROUPS } from '../command.js';
import { details, oneLine, style } from '../output/terminal.js';

interface CreateFlags {
  name?: string;
  subject?: string[];
  prefix?: string[];
  all?: boolean;
  readOnly?: boolean;
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const keys: DefineCommand = (command, cli) => {
  const withHost = <Result>(
    use: (host: StoreInternals) => Promise<Result>,
    { create = false } = {},
  ): Promise<Result> =>
    cli.withStore(
      async (store) => {
        const host = (await import('../../store/open-store.js')).internalsOf(store);
        return host.gate.run(() => use(host));
      },
      { create },
    );

  command
    .helpGroup(GROUPS.connect)
    .description('create, list and revoke keys for the server')
    .examples(
      'sediment keys create --all --name backend',
      'sediment keys create --prefix acme: --read-only',
      'sediment keys revoke key_0my2orddvdye7rby',
    );

  command
    .command('create')
    .description('make a key, and show its secret this once')
    .option('--name <name>', 'what it is for')
    .option('--subject <id>', 'a subject that it covers (repeatable)', collect)
    .option('--prefix <text>', 'it covers the subjects whose ids begin so (repeatable)', collect)
    .option('--all', 'it covers every subject')
    .option('--read-only', 'it may not write')
    .action(async ({ name, subject: subjects = [], prefix = [], all, readOnly }: CreateFlags) => {
      // An unset shell variable must not make a key for everything.
      if (prefix.includes(''))
        throw new SedimentError('invalid_input', '--prefix is empty. For every subject, use --all.');
      const prefixes = all ? [''] : prefix;
      if (subjects.length + prefixes.length === 0) {
        throw new SedimentError(
          'invalid_input',
          'Say which subjects the key covers: --subject, --prefix or --all.',
        );
      }
      const access = readOnly ? 'read' : 'write';
      const key = await withHost((host) => createKey(host, { name, access, subjects, prefixes }), {
        create: true,
      });
      cli.print(key, ({ secret }) => secret);
      if (!cli.json) cli.notify(`Created ${key.id}. Keep the secret now: only its hash is stored.`);
    });

  command
    .command('list', { isDefault: true })
    .description('list the keys, without their secrets')
    .action(async () => {
      cli.print({ items: await withHost(listKeys) }, ({ items }) =>
        items.length > 0 ? items.map(describeKey) : 'No keys. Make one with: sediment keys create --all',
      );
    });

  command
    .command('revoke')
    .description('stop a key from working, at once and on every server')
    .argument('<id>', "the key's id, as listed")
    .action(async (id: string) => cli.print(await withHost((host) => revokeKey(host, id)), describeKey));
};

function describeKey({ id, name, access, subjects, prefixes, revokedAt }: AccessKey): string {
  const covered = [...subjects, ...prefixes.map((prefix) => `${prefix}*`)].join(', ');
  const line = oneLine(
    details(name, `${access}s ${covered}`, revokedAt && `revoked ${revokedAt.slice(0, 10)}`),
  );
  return `${style.dim(id)}  ${line}`;
}

export const commands = { keys };
