import { limits } from '../../memory/limits.js';
import { type Mention, nameKey } from '../../memory/statement.js';
import { parseInstant } from '../../memory/time.js';
import { estimateTokens } from '../../memory/tokens.js';
import { UNNAMED_USER } from '../../memory/vocabulary.js';
import { headOf, packByTokens, piecesOf } from '../../models/language/fit-text.js';
import type { OutputOf } from '../operations.js';
import { fittingGroups, withHandles } from './handles.js';
import type { PromptedOperation } from './prompter.js';

const MOST_LABELS = 16;
const TURN_OVERHEAD_TOKENS = 24;

export const classify: PromptedOperation<'classify'> = async ({ text }, { prompter, signal }) => {
  const reply = await prompter.ask('classify', { text: headOf(text, prompter.inputTokens) }, signal);
  return { ...reply, tags: labels(reply.tags), concepts: labels(reply.concepts) };
};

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

export const entities: PromptedOperation<'entities'> = async ({ text }, { prompter, signal }) => {
  const source = nameKey(text);
  const isNamed = (name: string): boolean => name !== '' && source.includes(nameKey(name));
  const found = new Map<string, Mention>();
  const relations = new Map<string, OutputOf<'entities'>['relations'][number]>();

  for (const piece of piecesOf(text, prompter.inputTokens)) {
    const reply = await prompter.ask('entities', { text: piece }, signal);
    for (const entity of reply.entities.filter(({ name }) => isNamed(name))) {
      found.set(nameKey(entity.name), { ...entity, aliases: labels(entity.aliases.filter(isNamed)) });
    }
    for (const relation of reply.relations) {
      const { head, type, tail } = relation;
      if (!type || !isNamed(tail) || !(isNamed(head) || nameKey(head) === UNNAMED_USER)) continue;
      relations.set(nameKey(`${head} ${type} ${tail}`), relation);
    }
  }
  return { entities: [...found.values()], relations: [...relations.values()] };
};

export const temporal: PromptedOperation<'temporal'> = async (input, { prompter, signal }) => {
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

/** A model's date if it is a real one. A bare year or month becomes its first day. */
export function isoDateOf(text: string | null): string | null {
  const date = text && /^\d{4}(-\d{2})?$/.test(text) ? `${text}-01-01`.slice(0, 10) : text;
  return date && parseInstant(date) ? date : null;
}

function labels(given: string[]): string[] {
  return [...new Set(given)].filter(Boolean).slice(0, MOST_LABELS);
}
