import { SedimentError } from '../../memory/errors.js';
import { limits } from '../../memory/limits.js';
import { type Mention, nameKey } from '../../memory/records/statement.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import { parseInstant, toMs } from '../../memory/time.js';
import { kinds, UNNAMED_USER } from '../../memory/vocabulary.js';
import { headOf, packByTokens, piecesOf } from '../../models/language/prompt-text.js';
import { daysOf } from '../local/days-of.js';
import {
  abstention,
  type InputOf,
  type OperationName,
  type Operations,
  type OutputOf,
} from '../operations.js';
import { fittingGroups, type PromptedOperation, type Prompter, withHandles } from './prompter.js';

const classify: PromptedOperation<'classify'> = async ({ text }, { prompter, signal }) => {
  const reply = await prompter.ask('classify', { text: headOf(text, prompter.inputTokens) }, signal);
  return { ...reply, tags: labelsOf(reply.tags), concepts: labelsOf(reply.concepts) };
};

/** What a turn takes beside its text: a speaker and a date. */
const TURN_OVERHEAD_TOKENS = 24;

export const extract: PromptedOperation<'extract'> = async ({ turns }, { prompter, signal }) => {
  const { inputTokens } = prompter;
  // The format can't mark a turn as context, and a memory drawn from one would be a repeat.
  const pieces = turns
    .filter((turn) => !turn.contextOnly)
    .flatMap((turn) =>
      piecesOf(turn.text, inputTokens - TURN_OVERHEAD_TOKENS).map((text) => ({ ...turn, text })),
    );

  const memories: OutputOf<'extract'>['memories'] = [];
  const notices: string[] = [];
  for (const group of packByTokens(
    pieces,
    inputTokens,
    ({ text }) => estimateTokens(text) + TURN_OVERHEAD_TOKENS,
  )) {
    for (const memory of (await prompter.ask('extract', { turns: group }, signal)).memories) {
      const { content, summary } = memory;
      if (content.length > limits.claim) notices.push(`Left out a memory of ${content.length} characters.`);
      else if (content) memories.push({ ...memory, summary: summary.slice(0, limits.claim) || content });
    }
  }
  return { memories, ...(notices.length > 0 && { notices }) };
};

const entities: PromptedOperation<'entities'> = async ({ text }, { prompter, signal }) => {
  const source = nameKey(text);
  const isNamed = (name: string): boolean => name !== '' && source.includes(nameKey(name));
  const found = new Map<string, Mention>();
  const relations = new Map<string, OutputOf<'entities'>['relations'][number]>();

  for (const piece of piecesOf(text, prompter.inputTokens)) {
    const reply = await prompter.ask('entities', { text: piece }, signal);
    for (const entity of reply.entities.filter(({ name }) => isNamed(name))) {
      found.set(nameKey(entity.name), { ...entity, aliases: labelsOf(entity.aliases.filter(isNamed)) });
    }
    for (const relation of reply.relations) {
      const { head, type, tail } = relation;
      if (!type || !isNamed(tail) || !(isNamed(head) || nameKey(head) === UNNAMED_USER)) continue;
      relations.set(nameKey(`${head} ${type} ${tail}`), relation);
    }
  }
  return { entities: [...found.values()], relations: [...relations.values()] };
};

const temporal: PromptedOperation<'temporal'> = async (input, { prompter, signal }) => {
  const event = { ...input.event, text: headOf(input.event.text, prompter.inputTokens / 2) };
  const groups = fittingGroups(input.known, prompter.inputTokens - estimateTokens(event.text));
  const output: OutputOf<'temporal'> = { event_date: null, precision: null, links: [] };

  for (const group of groups.length > 0 ? groups : [[]]) {
    const { shown, find } = withHandles([event, ...group]);
    const [shownEvent = event, ...known] = shown;
    const reply = await prompter.ask('temporal', { today: input.today, event: shownEvent, known }, signal);
    const date = isoDateOf(reply.event_date);
    if (date && !output.event_date)
      Object.assign(output, { event_date: date, precision: reply.precision ?? 'day' });

    for (const { type, target } of reply.links) {
      const other = find(target);
      if (!other || other === event || output.links.some((link) => link.target === other.id)) continue;
      const [day, otherDay] = [output.event_date?.slice(0, 10), other.date?.slice(0, 10)];
      const againstDates = day && otherDay && (type === 'happens_before' ? day > otherDay : day < otherDay);
      if (!againstDates) output.links.push({ type, target: other.id });
    }
  }
  return output;
};

const consolidate: PromptedOperation<'consolidate'> = async ({ memories }, { prompter, signal }) => {
  const insights: OutputOf<'consolidate'>['insights'] = [];
  for (const group of fittingGroups(memories, prompter.inputTokens).filter(({ length }) => length > 1)) {
    const { shown, find } = withHandles(group);
    for (const { content, evidence } of (await prompter.ask('consolidate', { memories: shown }, signal))
      .insights) {
      const sources = [...new Set(evidence.map(find))];
      const copied = group.some(({ text }) => nameKey(text) === nameKey(content));
      // An insight joins memories; one that rests on a single memory, or repeats one, adds nothing.
      if (content && !copied && sources.length > 1 && sources.every((source) => source !== undefined)) {
        insights.push({ content, evidence: sources.map(({ id }) => id) });
      }
    }
  }
  return { insights };
};

export const compact: PromptedOperation<'compact'> = async ({ memories }, { prompter, signal }) => {
  const replies = [];
  for (const group of fittingGroups(memories, prompter.inputTokens)) {
    replies.push(await prompter.ask('compact', { memories: withHandles(group).shown }, signal));
  }
  const source = nameKey(memories.map(({ speaker = '', text }) => `${speaker} ${text}`).join(' '));
  const named = replies.flatMap((reply) => reply.preserved_entities);
  // The model's date range is used only if code finds no date, as in another language, and the text has its years.
  const claimed = replies.flatMap(({ date_range: { start, end } }) => [isoDateOf(start), isoDateOf(end)]);
  const found = memories.flatMap(daysOf);
  const days = (
    found.length > 0 ? found : claimed.filter((day) => day && source.includes(day.slice(0, 4)))
  ).sort();
  return {
    summary: replies.map(({ summary }) => summary).join(' '),
    preserved_entities: [...new Set(named)].filter((name) => name && source.includes(nameKey(name))),
    date_range: { start: days[0] ?? null, end: days.at(-1) ?? null },
  };
};

const reconcile: PromptedOperation<'reconcile'> = async ({ a, b }, { prompter, signal }) => {
  // The format has no dates, and takes B for the later one.
  const inOrder = (toMs(a.date) ?? -Infinity) > (toMs(b.date) ?? Infinity) ? [b, a] : [a, b];
  const { shown, find } = withHandles(
    inOrder.map((item) => ({ ...item, text: headOf(item.text, prompter.inputTokens / 2) })),
  );
  const [earlier = a, later = b] = shown;
  const reply = await prompter.ask('reconcile', { a: earlier, b: later }, signal);
  if (reply.verdict === 'consistent' || !reply.weaker_id || reply.weaker_id === 'null') {
    return { ...reply, weaker_id: null };
  }
  const weaker = find(reply.weaker_id);
  if (!weaker) {
    throw new SedimentError('model_output', 'RECONCILE: weaker_id names neither of the two memories.');
  }
  return { ...reply, weaker_id: weaker.id };
};

/** More rewordings than this make a search less precise. */
const MOST_QUERIES = 6;

const query: PromptedOperation<'query'> = async (input, { prompter, local, signal }) => {
  const { today, question } = input;
  const reply = await prompter.ask(
    'query',
    { today, question: headOf(question, prompter.inputTokens) },
    signal,
  );
  // Code is better at calendars than a model is, so its reading of a date comes first.
  const { temporal_constraints: computed } = await local.query(input, { signal });
  const { after, before } = computed.after || computed.before ? computed : reply.temporal_constraints;
  const range = { after: isoDateOf(after), before: isoDateOf(before) };
  return {
    expanded_queries: [...new Set([question, ...reply.expanded_queries])]
      .filter(Boolean)
      .slice(0, MOST_QUERIES),
    temporal_constraints: range,
    type_filters: kinds.filter((kind) => reply.type_filters.map(nameKey).includes(kind)),
    entities: reply.entities.filter((name) => name && nameKey(question).includes(nameKey(name))),
    intent: range.after || range.before ? 'temporal_lookup' : reply.intent,
  };
};

export const answer: PromptedOperation<'answer'> = async (input, { prompter, signal }) => {
  const question = headOf(input.question, prompter.inputTokens / 2);
  const [best] = fittingGroups(input.memories, prompter.inputTokens - estimateTokens(question));
  if (!best) return abstention('There are no memories to answer from.');

  const { shown, find } = withHandles(best);
  const reply = await prompter.ask('answer', { question, memories: shown }, signal);
  if (reply.abstain) return abstention(reply.rationale);
  const citations = [...new Set(reply.citations.flatMap((handle) => find(handle)?.id ?? []))];
  if (citations.length === 0 || !reply.answer) {
    return abstention('The model gave no answer that cites a memory it was shown.');
  }
  return { ...reply, citations };
};

/** The nine operations on a language model, whichever prompts it is given. */
export function promptedOperations(prompter: Prompter, local: Operations): Operations {
  function bind<Name extends OperationName>(operation: PromptedOperation<Name>) {
    return (input: InputOf<Name>, options?: { signal?: AbortSignal }): Promise<OutputOf<Name>> =>
      operation(input, { prompter, local, signal: options?.signal });
  }
  return {
    classify: bind<'classify'>(classify),
    extract: bind<'extract'>(extract),
    entities: bind<'entities'>(entities),
    temporal: bind<'temporal'>(temporal),
    consolidate: bind<'consolidate'>(consolidate),
    compact: bind<'compact'>(compact),
    reconcile: bind<'reconcile'>(reconcile),
    query: bind<'query'>(query),
    answer: bind<'answer'>(answer),
  };
}

/** A model's date if it is a real one. A bare year or month becomes its first day. */
function isoDateOf(text: string | null): string | null {
  const date = text && /^\d{4}(-\d{2})?$/.test(text) ? `${text}-01-01`.slice(0, 10) : text;
  return date && parseInstant(date) ? date : null;
}

/** Limits tags and aliases, of which a model that is stuck in a loop gives hundreds. */
const MOST_LABELS = 16;

/** A model's tags or aliases, without blanks and repeats. */
function labelsOf(given: string[]): string[] {
  return [...new Set(given)].filter(Boolean).slice(0, MOST_LABELS);
}
