import { needsHistory } from '../../english/questions/needs.js';
import { questionIn } from '../../english/questions/question.js';
import { nowMs } from '../../ledger/binding.js';
import { throwIfAborted } from '../../memory/errors.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { toIso } from '../../memory/time.js';
import { abstention } from '../../roles.js';
import type { Workspace } from '../../workspace.js';
import { search, timesOf } from '../recall.js';
import type { ParsedRecallOptions } from '../recall-schemas.js';
import type { AskResult } from './ask-schemas.js';
import { lookUpAttribute, withValues } from './attribute-findings.js';
import { citationsOf } from './cite.js';
import { gatherExhibits } from './exhibits.js';

/** More than recall's default, because a list is spread over many hits. */
const DEFAULT_LIMIT = 20;

/** Recalls, lets the engine answer from that alone, and checks what it cites. */
export async function ask(
  workspace: Workspace,
  asked: string,
  { signal, onProgress, ...given }: ParsedRecallOptions & LongRunning = {},
): Promise<AskResult> {
  const { engine, speaker } = workspace;
  const question = questionIn(asked);
  throwIfAborted(signal);
  const { values, asOf } = await lookUpAttribute(workspace, question, given);
  const options = { ...given, asOf };
  const found = await search(workspace, asked, { ...options, limit: options.limit ?? DEFAULT_LIMIT });
  const findings = options.only === 'episodes' ? found.findings : withValues(found.findings, values);
  const exhibits = await gatherExhibits(workspace, findings, {
    view: timesOf(options),
    withMessages: options.only !== 'memories',
    // With `asOf`, a question's past tense means that time, and what held then counts as current.
    withHistory: options.asOf === undefined && needsHistory(question),
  });

  const today = given.asOf ?? given.now ?? toIso(nowMs(workspace));
  const memories = exhibits.map(({ item }) => item);
  const reply = await engine.answer({ question, memories, asker: speaker, today }, { signal, onProgress });

  const cited = reply.abstain
    ? []
    : [...new Set(reply.citations)].flatMap((id) => exhibits.find(({ item }) => item.id === id) ?? []);
  const citations = citationsOf(cited, question, reply.answer);
  const supported = reply.abstain || (citations.length > 0 && reply.answer.trim() !== '');
  const { answer, abstain, confidence, rationale } = supported
    ? reply
    : abstention('The answer cited nothing that was recalled.');
  return {
    answer,
    abstain,
    citations: abstain ? [] : citations,
    confidence,
    rationale,
    notices: [
      ...new Set([...found.notices, ...(reply.notices ?? []), ...cited.flatMap(({ caveats }) => caveats)]),
    ],
    ...(options.explain && { hits: findings.map(({ hit }) => hit) }),
  };
}
