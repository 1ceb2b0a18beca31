// `npm start [-- FILE [QUESTION...]]`: imports a conversation into a scratch store, and shows what became of it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { renderAnswer } from '../src/cli/output/hits.js';
import { renderChange, renderMemory } from '../src/cli/output/memories.js';
import { importNotices, renderConsolidation, renderImport } from '../src/cli/output/reports.js';
import {
  errorStyle,
  oneLine,
  ProgressLine,
  paragraphs,
  plural,
  safe,
  style,
} from '../src/cli/output/terminal.js';
import { type Memory, openStore, type Progress, SedimentError, type SubjectMemory } from '../src/index.js';
import { questionsAbout, SAMPLE_QUESTIONS } from './questions.js';

const SAMPLE = fileURLToPath(new URL('./conversation.jsonl', import.meta.url));
const MEMORIES_SHOWN = 15;
const ANSWERS_SHOWN = 4;

const [file, ...ownQuestions] = process.argv.slice(2);
const progress = new ProgressLine(process.stderr);
const interruption = new AbortController();
const watched = { signal: interruption.signal, onProgress: (update: Progress) => progress.show(update) };
process.once('SIGINT', () => interruption.abort());

function section(heading: string, blocks: string[][]): void {
  progress.clear();
  console.log(`\n${style.bold(style.underline(oneLine(heading)))}\n\n${paragraphs(blocks).join('\n')}`);
}

function notify(notices: string[]): void {
  progress.clear();
  for (const notice of notices) console.error(errorStyle.yellow(safe(notice)));
}

async function takeIn(memory: SubjectMemory): Promise<void> {
  // npm runs scripts from the package's folder, and says where it was called from.
  const imported = await memory.import([file ? resolve(process.env.INIT_CWD ?? '.', file) : SAMPLE], watched);
  const report = await memory.consolidate(watched);
  section(file ?? 'Eight months of one conversation', [
    [...renderImport(imported), ...renderConsolidation(report)],
  ]);
  notify([...importNotices(imported), ...report.notices]);
}

async function showMemories(memory: SubjectMemory): Promise<Memory[]> {
  const { items } = await memory.list({ limit: 1_000 });
  const shown = new Set(items.toSorted((a, b) => b.importance - a.importance).slice(0, MEMORIES_SHOWN));
  const more = (await memory.status()).memories - shown.size;
  section('What is remembered now', [
    ...items.filter((item) => shown.has(item)).map(renderMemory),
    more > 0 ? [style.dim(`And ${plural(more, 'other')}.`)] : [],
    items.length === 0 ? ['Nothing that lasts was found. Every message can still be recalled.'] : [],
  ]);
  return items;
}

async function showHistory(memory: SubjectMemory): Promise<void> {
  const { items } = await memory.list({ all: true, limit: 1_000 });
  const [replaced] = items
    .filter(({ supersededBy }) => supersededBy)
    .sort((a, b) => b.importance - a.importance);
  const changes = replaced
    ? (await memory.history(replaced.id)).items.map(renderChange)
    : [['Nothing has changed yet.']];
  section('Something that changed', changes);
}

async function showAnswers(memory: SubjectMemory, memories: Memory[]): Promise<void> {
  const chosen = ownQuestions.length > 0;
  const questions = chosen ? ownQuestions : file ? questionsAbout(memories) : SAMPLE_QUESTIONS;
  const answered: string[][] = [];
  const abstained: string[][] = [];
  const notices = new Set<string>();
  for (const question of questions) {
    if (!chosen && answered.length >= ANSWERS_SHOWN && abstained.length > 0) break;
    const result = await memory.ask(question);
    (result.abstain ? abstained : answered).push([style.dim(oneLine(question)), ...renderAnswer(result)]);
    for (const notice of result.notices) notices.add(notice);
  }
  section(
    'Questions',
    chosen ? [...answered, ...abstained] : [...answered.slice(0, ANSWERS_SHOWN), ...abstained.slice(0, 1)],
  );
  notify([...notices]);
}

const folder = mkdtempSync(join(tmpdir(), 'sediment-demo-'));
const store = await openStore({ database: join(folder, 'memory.db'), onProgress: watched.onProgress });
try {
  const memory = store.subject('demo', { scope: '*' });
  await takeIn(memory);
  const memories = await showMemories(memory);
  await showHistory(memory);
  await showAnswers(memory, memories);
  console.log(
    style.dim(
      '\nThat store was a scratch one. Once installed, `sediment import FILE` keeps a memory, and `sediment ui` shows it.',
    ),
  );
} catch (error) {
  if (!(error instanceof SedimentError)) throw error;
  progress.clear();
  console.error(`${errorStyle.red('error:')} ${safe(error.message)}`);
  process.exitCode = 1;
} finally {
  await store.close();
  rmSync(folder, { recursive: true, force: true });
}
