import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openStore } from '../src/index.js';
import { lockWorker } from '../src/integrations/hooks/hook-state.js';
import { groupBy } from '../src/memory/collections.js';
import { hookFolder } from '../src/store/hook-files.js';
import { claudeCodeTranscript } from './coding/claude-code-transcript.js';
import { loadProjects, type Project } from './coding/projects.js';
import type { Benchmark } from './shared/benchmark.js';
import { mean, printTable, progress } from './shared/report.js';
import { scratchPath } from './shared/scratch.js';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const DAY_MS = 86_400_000;

/** Settings of the person who runs this would change what is measured. */
const ENVIRONMENT = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(?:SEDIMENT_(?!CACHE)|CLAUDE_)/.test(name)),
);

interface Check {
  measure: string;
  holds: boolean;
  about: string;
  /** Who is the source of what should be kept. */
  source?: string;
}

export default {
  summary: 'Weeks of work with a coding agent, replayed through the hook with no language model',
  flags: { verbose: { help: "Show each project's memories, its start and what was missed" } },
  async run(settings) {
    if (!existsSync(MAIN)) throw new Error('Run "npm run build" first.');
    const show = settings.isOn('verbose') ? console.log : (): void => {};
    const checks: Check[] = [];
    for (const project of loadProjects(settings.data())) {
      progress(project.id);
      const own = await replay(project, show);
      for (const { measure, holds, about } of own)
        if (holds === (measure === 'wrongly kept')) show(`✗ ${measure}: ${about}`);
      checks.push(...own);
    }
    const kept = checks.filter(({ measure }) => measure === 'kept');
    const figures = [
      ...groupBy(checks, ({ measure }) => measure),
      ...groupBy(kept, ({ source }) => `kept: ${source}`),
    ].map(([measure, some]) => ({
      measure,
      n: some.length,
      share: mean(some.map(({ holds }) => Number(holds))),
    }));
    printTable('Coding sessions', figures);
    return figures;
  },
} satisfies Benchmark;

async function replay(project: Project, show: (text: string) => void): Promise<Check[]> {
  const folder = scratchPath(project.id);
  const [cwd, database] = [join(folder, 'repository'), join(folder, 'memory.db')];
  mkdirSync(hookFolder(database), { recursive: true });
  // With its lock taken no worker starts, so consolidation happens here, at a known time.
  const unlock = lockWorker(hookFolder(database));
  execFileSync('git', ['init', '--quiet', '--initial-branch=main', cwd]);

  function send(session: string, name: string, more: object = {}): string {
    const event = {
      hook_event_name: name,
      session_id: session,
      transcript_path: join(folder, `${session}.jsonl`),
      cwd,
    };
    const { stdout, stderr } = spawnSync(process.execPath, [MAIN, '--db', database, 'hook'], {
      input: JSON.stringify({ ...event, ...more }),
      encoding: 'utf8',
      env: { ...ENVIRONMENT, XDG_CONFIG_HOME: folder },
    });
    // A hook exits 0 even when it gives up, and that must not pass for quiet.
    if (stderr !== '') throw new Error(stderr);
    return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
  }

  const store = await openStore({ database });
  const memory = store.subject('default', { scope: '*' });
  const shift = Date.now() - 2 * DAY_MS - Date.parse(project.sessions.at(-1)?.day ?? '');
  for (const [index, session] of project.sessions.entries()) {
    const id = `session-${index}`;
    const startMs = Date.parse(session.day) + shift;
    writeFileSync(join(folder, `${id}.jsonl`), claudeCodeTranscript(session, { id, cwd, startMs }));
    send(id, 'Stop');
    send(id, 'SessionEnd');
    const { notices } = await memory.consolidate();
    for (const notice of notices) progress(notice);
  }
  const { items } = await memory.list({ limit: 1_000 });
  await store.close();
  const memories = items.map(({ claim, body }) => `${claim}\n${body ?? ''}`);
  for (const { kind, claim } of items) show(`${kind}: ${claim}`);

  const start = (session: string): string => send(session, 'SessionStart', { source: 'startup' });
  const ask = (session: string, prompt: string): string => send(session, 'UserPromptSubmit', { prompt });
  const handOff = start('next');
  show(handOff);
  const checks = [
    ...project.keep.map(({ all, about, source }) => ({
      measure: 'kept',
      about,
      source,
      holds: memories.some((text) => matches(text, all)),
    })),
    ...project.drop.map(({ all, about, unless }) => ({
      measure: 'wrongly kept',
      about,
      holds: memories.some((text) => matches(text, all) && !(unless && matches(text, [unless]))),
    })),
    ...project.handoff.map((about) => ({ measure: 'hand-off', about, holds: matches(handOff, [about]) })),
    ...project.probes.map(({ prompt, all }, index) => ({
      measure: 'probes',
      about: prompt,
      holds: matches(`${start(`probe-${index}`)}\n${ask(`probe-${index}`, prompt)}`, all),
    })),
    // These sessions have had no start, so nothing is held back for being a repeat.
    ...project.quiet.map((about, index) => ({
      measure: 'quiet',
      about,
      holds: ask(`quiet-${index}`, about) === '',
    })),
  ];
  unlock?.();
  return checks;
}

function matches(text: string, patterns: string[]): boolean {
  return patterns.every((pattern) => new RegExp(pattern, 'i').test(text));
}
