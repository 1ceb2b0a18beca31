import { openStore, SedimentError, type StoreOptions, type SubjectMemory } from '../../src/index.js';
import { groupBy } from '../../src/memory/collections.js';
import { readJsonLines } from '../data/chat.js';
import { mean, printTable } from '../shared/report.js';
import type { Measure, Models } from './measure.js';

export interface Scenario {
  id: string;
  kind: string;
  messages: {
    conversation: string;
    at: string;
    role: 'user' | 'assistant' | 'system' | 'tool';
    name?: string;
    content: string;
  }[];
  current?: string[];
  gone?: string[];
  count?: [number, number];
  ask?: { question: string; answer?: string; not?: string; abstain?: boolean; asOf?: string };
}

const matches = (pattern: string, text: string): boolean => new RegExp(pattern, 'i').test(text);

/** Plays each scenario of a file on a fresh store. */
export async function scoreScenarios(file: string, models: Models, explain: boolean): Promise<Measure[]> {
  const outcomes = [];
  for (const scenario of readJsonLines<Scenario>(file)) {
    const outcome = await play(scenario, models);
    if (explain && outcome.faults.length > 0) printMiss(scenario, outcome);
    outcomes.push({ kind: scenario.kind, ...outcome, passed: outcome.faults.length === 0 });
  }
  const share = (flags: boolean[]) => ({ score: mean(flags.map(Number)), n: flags.length });
  printTable(
    'Scenarios passed, by kind',
    [...groupBy(outcomes, ({ kind }) => kind)].map(([kind, group]) => ({
      kind,
      ...share(group.map(({ passed }) => passed)),
    })),
  );
  const sideBySide = outcomes.filter(({ kind }) => kind === 'coexist' || kind === 'attribution');
  return [
    { measure: 'Scenarios passed', ...share(outcomes.map(({ passed }) => passed)) },
    { measure: 'The same, leaving out their questions', ...share(outcomes.map(({ stored }) => stored)) },
    {
      measure: 'Coexist and attribution: every true fact current',
      ...share(sideBySide.map(({ complete }) => complete)),
    },
  ];
}

/** With `byConversation`, each conversation is consolidated before the next, so that a model must update what is stored. */
export async function play(
  { messages, current = [], gone = [], count, ask }: Scenario,
  models: StoreOptions,
  { byConversation = false } = {},
) {
  const now = new Date(Math.max(...messages.map(({ at }) => Date.parse(at))) + 86_400_000);
  const store = await openStore({ database: ':memory:', clock: () => now, ...models });
  const memory = store.subject('scenario');
  const reports = [];
  for (const [index, { conversation, ...message }] of messages.entries()) {
    await memory.add([message], { conversation });
    const next = messages[index + 1];
    if (!next || (byConversation && next.conversation !== conversation))
      reports.push(await memory.consolidate());
  }
  const claims = (await memory.list({ limit: 1000 })).items.map(({ claim }) => claim);

  const missing = current.filter((pattern) => !claims.some((claim) => matches(pattern, claim)));
  const stale = claims.filter(
    (claim) =>
      gone.some((pattern) => matches(pattern, claim)) && !current.some((pattern) => matches(pattern, claim)),
  );
  const faults = [
    ...missing.map((pattern) => `missing: ${pattern}`),
    ...stale.map((claim) => `should be gone: ${claim}`),
    ...(count && (claims.length < count[0] || claims.length > count[1]) ? [`count: ${claims.length}`] : []),
  ];
  const stored = faults.length === 0;
  try {
    if (ask) faults.push(...(await faultsInAnswer(memory, ask)));
  } catch (error) {
    if (!(error instanceof SedimentError && /^(model|budget)_/.test(error.code))) throw error;
    faults.push(`no answer: ${error.message}`);
  }
  await store.close();
  return { claims, faults, reports, stored, complete: missing.length === 0 };
}

async function faultsInAnswer(
  memory: SubjectMemory,
  { question, asOf, ...expected }: NonNullable<Scenario['ask']>,
): Promise<string[]> {
  const { answer, abstain } = await memory.ask(question, { asOf });
  const isRight = expected.abstain
    ? abstain
    : !abstain && matches(expected.answer ?? '', answer) && !(expected.not && matches(expected.not, answer));
  return isRight ? [] : [`asked "${question}": ${abstain ? 'abstained' : answer}`];
}

export function printMiss(
  { id, messages }: Scenario,
  { claims, faults }: { claims: string[]; faults: string[] },
) {
  const lines = [
    ...messages.map(({ name, role, content }) => `${name ?? role}: ${JSON.stringify(content)}`),
    ...claims.map((claim) => `= ${claim}`),
    ...faults.map((fault) => `! ${fault}`),
  ];
  console.log(`\n${id}\n  ${lines.join('\n  ')}`);
}
