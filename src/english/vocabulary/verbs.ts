import { byPhrase, phrases, words } from './lists.js';

export const LIKING =
  phrases(`like, love, enjoy, adore, prefer, fancy, be into, be fan of, be fond of, be keen on,
  be obsessed with, be passionate about, be crazy about, be interested in, get into, rather have, rather,
  be drawn to, be partial to, be captivated by, be fascinated by, be mad about, gravitate towards, be hooked on`);

/** They name the new value after "to", or after "for" or "with". Some only ever change an amount or a date. */
export const CHANGING = byPhrase({
  to: `switch, move, change, migrate, upgrade, downgrade, update, bump, postpone, reschedule, rename, transfer, convert,
    port, shift, relocate, promote, revert, rewrite, reassign, hand, flip, pivot, repoint`,
  amount:
    'raise, lower, increase, decrease, reduce, push, extend, shorten, cut, drop, go, rise, bring, set, up, delay, slip, grow, jump, fall',
  for: 'replace, swap, trade, exchange, ditch, leave, dump, sell, abandon, quit',
});

/** Only people do these, so a capitalized word before one is a name, even "Bob" or "Rose". */
export const HUMAN_VERBS =
  words(`works lives speaks likes loves hates prefers enjoys owns leads manages plays drives studies
  teaches reviews reports wants thinks says said spent married joined met bought visited`);
