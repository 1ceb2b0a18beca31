import { isEnglish } from '../../english/language.js';
import { hasCode } from '../../memory/errors.js';
import { limits } from '../../memory/limits.js';
import type { NewCandidate } from '../../memory/records/candidate.js';
import type { Episode } from '../../memory/records/episode.js';
import { type Mention, nameKey } from '../../memory/records/statement.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import type { LanguageModel } from '../../models/language/language-model.js';
import type { Batch, Extraction, Extractor } from '../../roles.js';
import type { Workspace } from '../../workspace.js';
import { Checker } from './checks/checker.js';
import { checkNewFact, checkNewRule, checkRelation } from './checks/new-items.js';
import { checkItems } from './checks/rejection.js';
import { doubtCorrected, settleDoubts } from './checks/settle-doubts.js';
import { withinBatch } from './checks/succession.js';
import { checkConfirmation, checkUpdate } from './checks/updates.js';
import { gatherInput, relevantMemories } from './gather-input.js';
import {
  type ExtractionInput,
  isMachineOutput,
  type Passage,
  split,
  wholePassage,
  windowsOf,
} from './input.js';
import { joinExtractions } from './local-extractor.js';
import { extractionPrompt, renderExtractionInput } from './prompt.js';
import {
  confirmationSchema,
  entitySchema,
  newFactSchema,
  newRuleSchema,
  RELATION_ATTRIBUTES,
  type Reply,
  relationSchema,
  replySchema,
  requestedReplySchema,
  updatedFactSchema,
} from './reply.js';

/** With longer batches a model misses facts. With shorter ones, most of the tokens paid for are instructions. */
export const BATCH_TOKENS = 3_000;
export const MEMORY_TOKENS = 1_000;

/** A passage this short is not split again when its reply is cut off, since its length can't be the cause. */
const SMALLEST_PASSAGE_TOKENS = 200;

/** Reads a batch with a general model, in one call. */
export function modelExtractor(model: LanguageModel): { extract: Extractor; batchTokens: number } {
  // The reply to a batch that is full of facts is about as long as the batch, and must fit the output limit.
  const batchTokens = Math.min(BATCH_TOKENS, Math.floor(model.outputTokens / 2));

  const extract: Extractor = async (workspace, batch, { signal } = {}) => {
    const windows = windowsOf(batch.episodes, batchTokens);
    const parts: Extraction[] = [];
    let context = batch.context.map(wholePassage);
    for (let passages = windows.shift(); passages; passages = windows.shift()) {
      try {
        parts.push(
          await readWindow(workspace, model, { passages, context, isReread: batch.isReread }, signal),
        );
        context = passages.slice(-1);
      } catch (error) {
        // The caller splits a batch of several messages. A single long message is split here.
        const tokens = Math.max(...passages.map(({ text }) => estimateTokens(text)));
        const divisible = batch.episodes.length === 1 && tokens > SMALLEST_PASSAGE_TOKENS;
        if (!hasCode(error, 'model_truncated') || !divisible) throw error;
        windows.unshift(
          ...passages.flatMap((passage) => split(passage, tokens * 0.6)).map((piece) => [piece]),
        );
      }
    }
    return joinExtractions(batch.episodes, parts);
  };
  return { extract, batchTokens };
}

async function readWindow(
  workspace: Workspace,
  model: LanguageModel,
  window: { passages: Passage[]; context: Passage[]; isReread?: boolean },
  signal: AbortSignal | undefined,
): Promise<Extraction> {
  if (window.passages.every(isMachineOutput)) return { candidates: [], rejected: [], notices: [] };

  const tokens = Math.min(MEMORY_TOKENS, model.inputTokens / 8);
  const memories = window.isReread
    ? []
    : await relevantMemories(workspace, window.passages, { tokens, signal });
  const input = await gatherInput(workspace, window, { memories, ids: 'short' });
  const reply = await model.json({
    purpose: 'extraction',
    system: extractionPrompt(workspace.settings, input),
    user: renderExtractionInput(input),
    schema: replySchema,
    requested: requestedReplySchema,
    signal,
  });
  const checker = new Checker(workspace, input, signal);
  const episodesOf = (passages: Passage[]): Episode[] => [...new Set(passages.map(({ episode }) => episode))];
  const episodes = episodesOf(window.passages);
  const context = episodesOf(window.context).filter((episode) => !episodes.includes(episode));
  return joinRelations(checker, { episodes, context }, reply, await checkReply(checker, reply));
}

const MOST_ALIASES = 5;

/** A reply's candidates and rejections, and the entities that it lists. */
export type CheckedReply = Pick<Extraction, 'candidates' | 'rejected'> & { mentions: Mention[] };

/** Turns a reply into candidates. An item that breaks a rule is rejected with its reason, and the rest go on. */
export async function checkReply(checker: Checker, reply: Reply): Promise<CheckedReply> {
  const confirmations = [...new Set(reply.confirmations)];
  const lists = [
    await checkItems(checker, 'new_facts', reply.new_facts, newFactSchema, checkNewFact),
    await checkItems(checker, 'updated_facts', reply.updated_facts, updatedFactSchema, checkUpdate),
    await checkItems(checker, 'new_rules', reply.new_rules, newRuleSchema, checkNewRule),
    await checkItems(checker, 'relations', reply.relations, relationSchema, checkRelation),
    await checkItems(checker, 'confirmations', confirmations, confirmationSchema, checkConfirmation),
  ];
  const proposed = await doubtCorrected(
    checker,
    lists.flatMap((list) => list.proposed),
  );
  const { candidates, rejected } = await settleDoubts(checker, {
    proposed,
    rejected: lists.flatMap((list) => list.rejected),
  });
  return {
    candidates: withinBatch(candidates, checker.input),
    rejected,
    mentions: mentionsIn(reply, checker.input),
  };
}

/** The reply's entities, without the names and aliases that no passage contains. */
function mentionsIn({ entities }: Reply, { passages }: ExtractionInput): Mention[] {
  const said = nameKey([...passages.values()].map(({ text }) => text).join('\n'));
  const isSaid = (name: string): boolean => said.includes(nameKey(name));
  return (entities ?? [])
    .flatMap((entity) => entitySchema.safeParse(entity).data ?? [])
    .filter(({ name }) => isSaid(name))
    .map((entity) => ({ ...entity, aliases: entity.aliases.filter(isSaid).slice(0, MOST_ALIASES) }));
}

/** Merges a reply's facts and relations. If it has no `relations` list, the local engine extracts those. */
export async function joinRelations(
  checker: Checker,
  batch: Batch,
  reply: Reply,
  checked: CheckedReply,
): Promise<Extraction> {
  const local = reply.relations ? [] : await readRelations(checker, batch);
  const isRelation = ({ draft }: NewCandidate): boolean => draft.kind === 'relation';
  const relations = [...checked.candidates.filter(isRelation), ...local];
  // A fact such as "employer: Tidewell" is kept in place of the relation that says the same, and replaces the memories
  // that the relation would have.
  const facts = checked.candidates
    .filter((candidate) => !isRelation(candidate))
    .map((fact) => {
      const inherited = relations.flatMap((relation) =>
        statesRelation(fact, relation) ? (relation.follows ?? []) : [],
      );
      return { ...fact, follows: [...new Set([...(fact.follows ?? []), ...inherited])] };
    });
  const others = relations.filter((relation) => !facts.some((fact) => statesRelation(fact, relation)));
  const joined = joinExtractions(batch.episodes, [{ ...checked, candidates: [...facts, ...others] }]);
  const named = local
    .flatMap(({ draft }) => draft.mentions ?? [])
    .map((mention) => ({ aliases: [], ...mention }));
  return withMentions(joined, [...checked.mentions, ...named]);
}

async function readRelations({ workspace, input, signal }: Checker, batch: Batch): Promise<NewCandidate[]> {
  const { candidates } = await workspace.engine.local.extract(workspace, batch, { signal });
  return candidates.filter(
    ({ draft }) => input.registry(draft.predicate)?.edge === 'structural' && isEnglish(draft.claim),
  );
}

function statesRelation({ draft, hold }: NewCandidate, { draft: relation }: NewCandidate): boolean {
  return (
    !hold &&
    !relation.negated &&
    draft.entity === relation.entity &&
    RELATION_ATTRIBUTES.get(draft.predicate ?? '') === relation.predicate &&
    nameKey(draft.value ?? '') === nameKey(relation.value ?? '')
  );
}

/** Gives each candidate the entities that its claim names. */
function withMentions(extraction: Extraction, mentions: Mention[]): Extraction {
  const distinct = [...new Map(mentions.map((mention) => [nameKey(mention.name), mention])).values()];
  const candidates = extraction.candidates.map((candidate) => {
    const words = ` ${nameKey(candidate.draft.claim).replace(/[^\p{L}\p{N}]+/gu, ' ')} `;
    const named = distinct.filter(({ name }) => {
      const key = nameKey(name)
        .replace(/[^\p{L}\p{N}]+/gu, ' ')
        .trim();
      return words.includes(/^[a-z]/.test(key) ? ` ${key} ` : key);
    });
    return candidate.draft.mentions
      ? candidate
      : { ...candidate, draft: { ...candidate.draft, mentions: named.slice(0, limits.mentions) } };
  });
  return { ...extraction, candidates };
}
