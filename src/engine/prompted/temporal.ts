import { estimateTokens } from '../../memory/text/tokens.js';
import { headOf } from '../../models/language/fit-text.js';
import type { OutputOf } from '../operations.js';
import { fittingGroups, withHandles } from './handles.js';
import { isoDateOf } from './iso-date-of.js';
import type { PromptedOperation } from './prompter.js';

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
