import { attributeKeyOf } from '../../ledger/keys.js';
import { listMemories } from '../../ledger/list-memories.js';
import { attributeAsked } from '../../operations/local/answering/question/attribute-asked.js';
import type { Workspace } from '../../workspace.js';
import type { Finding } from '../hits/gather-hits.js';
import { timesOf } from '../recall.js';
import type { ParsedRecallOptions } from '../recall-schemas.js';

const MOST_VALUES = 4;

/** Adds the values of the attribute that is asked for. "I'm a midwife" has no word of "What is my job?" to be found by. */
export async function withAttribute(
  workspace: Workspace,
  question: string,
  findings: Finding[],
  options: ParsedRecallOptions,
): Promise<Finding[]> {
  const asked = attributeAsked(question, workspace.speaker);
  if (!asked || options.only === 'episodes') return findings;
  const attributeKey = attributeKeyOf(asked) as string;
  const { items } = await listMemories(workspace, {
    ...timesOf(options),
    where: options.where,
    attributeKey,
    limit: MOST_VALUES,
  });

  const score = findings[0]?.hit.score ?? 1;
  const added = items
    .filter(({ id }) => !findings.some(({ hit }) => hit.type === 'memory' && hit.memory.id === id))
    .map((memory): Finding => {
      const opponents = items.filter(({ id }) => memory.disputedWith.includes(id));
      return { hit: { type: 'memory', score, text: memory.claim, memory }, opponents };
    });
  return [...added, ...findings];
}
