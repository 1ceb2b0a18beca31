import { asQuoted } from '../../messages/authorship.js';
import type { Authorship } from '../../messages/host-markup.js';
import { UNCLOSED_SPAN } from '../../messages/read-message.js';
import { type Entry, type Item, type SkipReason, skip, warning } from '../format.js';
import { joined } from './fields.js';

/** A message's entry, and one more for what it quotes. `ifEmpty` is why a message without either is skipped. */
export function entriesOf(
  message: Omit<Entry, 'type' | 'text'>,
  { own, quoted = [], dropped, cutShort, author }: Partial<Authorship> & { own: string; author?: string },
  ifEmpty: SkipReason = 'no text',
): Item[] {
  const items: Item[] = [];
  const quotation = joined(quoted);
  if (own.trim() !== '') items.push({ type: 'entry', ...message, text: own.trim() });
  if (quotation !== '')
    items.push({ type: 'entry', ...message, ...asQuoted(message.id, author), text: quotation });
  if (dropped) items.push(skip('written by the host'));
  if (items.length === 0) items.push(skip(ifEmpty));
  if (cutShort) items.push(warning(`${UNCLOSED_SPAN}.`));
  return items;
}
