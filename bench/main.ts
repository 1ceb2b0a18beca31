import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import type { Benchmark, Settings } from './shared/benchmark.js';

const FOLDER = fileURLToPath(new URL('.', import.meta.url));

const COMMON_FLAGS: NonNullable<Benchmark['flags']> = {
  data: { value: 'DIR', help: 'The folder of public data sets (or SEDIMENT_BENCH_DATA)' },
  out: { value: 'FILE', help: 'Where the figures are saved (.cache/bench/NAME.json)' },
  help: { help: 'Show this' },
};

/** Every other file in this folder is a benchmark. */
const names = readdirSync(FOLDER).flatMap((file) => /^(?!main\.)([a-z-]+)\.ts$/.exec(file)?.[1] ?? []);

async function load(name: string): Promise<Benchmark> {
  return (await import(`./${name}.js`)).default;
}

async function main([name = '', ...args]: string[]): Promise<number> {
  if (!names.includes(name)) {
    console.log('Usage: npm run bench -- NAME [--help]\n');
    for (const known of names) console.log(`  ${known.padEnd(16)}${(await load(known)).summary}`);
    return name === '' || name === '--help' ? 0 : 2;
  }

  const benchmark = await load(name);
  const flags = Object.entries({ ...benchmark.flags, ...COMMON_FLAGS });
  const options = Object.fromEntries(
    flags.map(([flag, { value }]) => [flag, { type: value ? 'string' : 'boolean' } as const]),
  );
  const settings = settingsOf(parseArgs({ args, options }).values);
  if (settings.isOn('help')) {
    console.log(`${benchmark.summary}\n`);
    for (const [flag, { value = '', help }] of flags)
      console.log(`  ${`--${flag} ${value}`.padEnd(24)}${help}`);
    return 0;
  }

  const machine = `${cpus().length} cores (${cpus()[0]?.model}), ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.versions.node}`;
  console.log(`${name}: ${machine}`);
  const figures = await benchmark.run(settings);
  if (figures !== undefined) {
    const out = resolve(settings.text('out') ?? `${FOLDER}/../.cache/bench/${name}.json`);
    mkdirSync(dirname(out), { recursive: true });
    writeFileSync(out, `${JSON.stringify({ machine, args, figures }, null, 2)}\n`);
    console.error(`\nSaved in ${out}`);
  }
  return 0;
}

function settingsOf(values: Record<string, unknown>): Settings {
  const text = (flag: string): string | undefined => values[flag] as string | undefined;
  return {
    text,
    isOn: (flag) => values[flag] === true,
    number(flag, fallback) {
      const number = Number(text(flag) ?? fallback);
      if (Number.isNaN(number) || number < 0)
        throw new Error(`--${flag} must be a number, not "${text(flag)}".`);
      return number;
    },
    data() {
      const folder = text('data') ?? process.env.SEDIMENT_BENCH_DATA;
      if (folder !== undefined && existsSync(folder)) return resolve(folder);
      throw new Error(
        `${folder ? `There is no folder ${folder}. ` : ''}Give --data DIR, laid out as docs/benchmarks.md says.`,
      );
    },
  };
}

// Exiting on a signal lets scratch files be removed.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(130));
process.exitCode = (await main(process.argv.slice(2))) || process.exitCode;
