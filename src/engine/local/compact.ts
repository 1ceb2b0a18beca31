import { mentionsIn } from '../../english/mentions.js';
import { withoutStop } from '../../english/tokens.js';
import { daysOf } from './days-of.js';
import type { LocalOperation } from './local-operation.js';

/** Tells the events in their order, under their count and dates. Nothing that happened is left out. */
export const compact: LocalOperation<'compact'> = async ({ memories }) => {
  const events = memories
    .map((item) => ({ text: withoutStop(item.text), days: daysOf(item) }))
    .sort((a, b) => (a.days[0] ?? '9999').localeCompare(b.days[0] ?? '9999'));
  const days = events.flatMap((event) => event.days).sort();
  const [start = null, end = null] = [days[0], days.at(-1)];
  const when = start === null ? '' : start === end ? ` on ${start}` : ` from ${start} to ${end}`;
  const told = [...new Set(events.map(({ text }) => text))];
  const names = memories.flatMap(({ text }) => mentionsIn(text).map(({ name }) => name));
  return {
    summary: `${told.length > 1 ? `${told.length} events${when}: ` : ''}${joined(told)}.`,
    preserved_entities: [...new Set(names)],
    date_range: { start, end },
  };
};

/** A subject that goes on from one event to the next is named once. */
function joined(texts: string[]): string {
  let previous = '';
  return texts
    .map((text, index) => {
      const subject =
        /^(?:The user|\p{Lu}[\p{L}-]*(?: \p{Lu}[\p{L}-]*)*) (?=\p{Ll})(?!and\b)/u.exec(text)?.[0] ?? '';
      const goesOn = subject !== '' && subject === previous && !/^(?:The|A|An) $/.test(subject);
      previous = subject;
      if (goesOn) return text.slice(subject.length);
      return index === 0 ? text : text.replace(/^(?:The|A|An) /, (article) => article.toLowerCase());
    })
    .join('; ');
}
