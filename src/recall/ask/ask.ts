import type { ZodType } from 'zod';
import { questionIn } from '../../english/question.js';
import { needsHistory } from '../../english/question-form.js';
import { nowMs } from '../../ledger/binding.js';
import { interleave } from '../../memory/collections.js';
import { SedimentError, throwIfAborted } from '../../memory/errors.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { toIso } from '../../memory/time.js';
import { abstention, type ResearchReply } from '../../roles.js';
import type { Workspace } from '../../workspace.js';
import type { Finding } from '../hits/gather-hits.js';
import { search, timesOf, typeWanted } from '../recall.js';
import { validatorOf } from './answer-schema.js';
import type { AskResult, ParsedAskOptions } from './ask-schemas.js';
import { lookUpAttribute, withValues } from './attribute-findings.js';
import { citationsOf } from './cite.js';
import { type Exhibit, gatherExhibits } from './exhibits.js';

/** More than recall's default, because a list is spread over many hits. */
const DEFAULT_LIMIT = 20;

/** Enough for a question of three steps, or a list under a few wordings. Each round costs a call. */
const DEFAULT_SEARCHES = 6;
const SEARCHES_PER_ROUND = 3;
const MOST_ROUNDS = 4;

/** Recalls, lets the engine answer from that alone or ask for more, and checks what it cites. */
export async function ask(
  workspace: Workspace,
  asked: string,
  {
    signal,
    onProgress,
    searches = DEFAULT_SEARCHES,
    schema: wanted,
    ...given
  }: ParsedAskOptions & LongRunning = {},
): Promise<AskResult> {
  const { engine, speaker } = workspace;
  const schema = wanted && validatorOf(wanted);
  if (schema && !engine.research)
    throw new SedimentError('invalid_input', 'options.schema: needs a general language model. Set model.');
  const question = questionIn(asked);
  throwIfAborted(signal);
  const { values, asOf } = await lookUpAttribute(workspace, question, given);
  const options = { ...given, asOf, only: typeWanted(given), limit: given.limit ?? DEFAULT_LIMIT };
  const found = await search(workspace, asked, options);
  const rankings = [
    options.only === 'episodes' ? found.findings : withValues(workspace, found.findings, values),
  ];
  const notices = [...found.notices];
  const searched: string[] = [];
  const today = given.asOf ?? given.now ?? toIso(nowMs(workspace));

  for (let round = 1; ; round++) {
    const findings = merge(rankings);
    const exhibits = await gatherExhibits(workspace, findings, {
      view: timesOf(options),
      withMessages: options.only !== 'memories',
      // With `asOf`, a question's past tense means that time, and what held then counts as current.
      withHistory: options.asOf === undefined && needsHistory(question),
    });
    const input = { question, memories: exhibits.map(({ item }) => item), asker: speaker, today };
    const mostSearches = round === MOST_ROUNDS ? 0 : Math.min(SEARCHES_PER_ROUND, searches - searched.length);
    const reply: ResearchReply =
      engine.research && exhibits.length > 0
        ? await engine.research({ ...input, searched, mostSearches, schema }, { signal })
        : { ...(await engine.answer(input, { signal, onProgress })), searches: [] };

    const queries = [...new Set(reply.searches)]
      .filter((query) => query !== asked && !searched.includes(query))
      .slice(0, mostSearches);
    if (queries.length === 0) {
      const checked = check(reply, exhibits, [question, ...searched].join('\n'), schema);
      return {
        ...checked,
        notices: [...new Set([...notices, ...checked.notices])],
        ...(options.explain && { hits: findings.map(({ hit }) => hit) }),
      };
    }
    for (const query of queries) {
      throwIfAborted(signal);
      const more = await search(workspace, query, { ...options, expand: false });
      rankings.push(more.findings);
      notices.push(...more.notices);
      searched.push(query);
    }
  }
}

/** Each search's best come first, so that a small window holds something of each. */
function merge(rankings: Finding[][]): Finding[] {
  const seen = new Set<string>();
  return interleave(rankings).filter(({ hit }) => {
    const { id } = hit.type === 'memory' ? hit.memory : hit.episode;
    return !seen.has(id) && seen.add(id);
  });
}

/** An answer stands only on what the engine was shown, and the quotations are found here. */
function check(reply: ResearchReply, exhibits: Exhibit[], sought: string, schema?: ZodType): AskResult {
  const cited = reply.abstain
    ? []
    : [...new Set(reply.citations)].flatMap((id) => exhibits.find(({ item }) => item.id === id) ?? []);
  const citations = citationsOf(cited, sought, reply.answer);
  const notices = [...(reply.notices ?? []), ...cited.flatMap(({ caveats }) => caveats)];
  const decline = (rationale: string): AskResult => ({ ...abstention(rationale), citations: [], notices });

  if (reply.abstain) return decline(reply.rationale);
  if (citations.length === 0 || reply.answer.trim() === '')
    return decline('The answer cited nothing that was recalled.');
  if (schema && !schema.safeParse(reply.value).success)
    return decline('The model gave no value for the schema.');
  const { answer, value, confidence, rationale } = reply;
  return { answer, ...(schema && { value }), abstain: false, citations, confidence, rationale, notices };
}
