import { type DateMention, describeDate, describeWhen } from '../../english/dates.js';
import { byPhrase, MODALS, UNCHANGING_VERBS } from '../../english/grammar.js';
import { tag } from '../../english/tag.js';
import {
  anySays,
  hasForm,
  is,
  isIn,
  mayBeParticiple,
  pastAdverbs,
  says,
  type Token,
  thirdPerson,
  tokenize,
  until,
} from '../../english/tokens.js';
import { DAY_MS, toMs } from '../../memory/time.js';

/** Who said some words, to whom and when. */
export interface Voice {
  /** What a claim calls the speaker. */
  name: string;
  /** What it calls "you". Without one, the word stays. */
  listener?: string;
  /** "We" is the speaker's team. Otherwise it is read as the speaker, who is one of "us". */
  atWork?: boolean;
  at?: string;
}

export interface Wording {
  claim: string;
  /** When it happened or began. A date that is itself the value ("the audit is on 4 March") is neither. */
  began?: DateMention;
}

const THEY = byPhrase({
  they: 'i, we',
  them: 'me, us',
  their: 'my, our',
  theirs: 'mine, ours',
  themselves: 'myself, ourselves',
});

/** Phrases whose meaning moves with the day on which they are read. */
const DRIFTING =
  /\b(?:last|next|this|ago|back|past|coming|other)\b|^in |today|tonight|yesterday|tomorrow|tmrw/;

/** Used as a name, these mean the speaker's own. */
const KIN_TITLES = 'mum mom mam dad grandma grandpa gran granny grandad';

const LONGEST_WITHOUT_YEAR_MS = 305 * DAY_MS;

const BOLD = /(?<=^| )\*\*([\p{L}\p{N}][^*]{0,200})\*\*/gu;

/** Prepositions that say no more than "when". */
const PLAIN_PREPOSITIONS = 'over on at in';
/** Prepositions that say more of a time. Any other belongs to the verb, as in "broke down". */
const TIME_PREPOSITIONS =
  'since until till by before after from for of to during through throughout around about between than';

/**
 * A speaker's words as a claim that is clear to any reader at any later time. Only pronouns, their verbs and time
 * phrases are replaced; every other character stays as it was said.
 */
export function toClaim(said: string, voice: Voice): Wording {
  const text = said
    .replace(/\s+/g, ' ')
    .replace(BOLD, '$1')
    .trim()
    .replace(/,(["”])$/, '$1');
  const tokens = tag(tokenize(text, { said: voice.at }));
  const written = new Map<Token, string>();
  // These mean something only beside what was said before.
  for (const [index, token] of tokens.entries())
    if (says(token, 'actually honestly literally basically') && !is(tokens[index + 1], 'PUNCT'))
      written.set(token, '');
  // Spelled out, "my phone's a Pixel" can't be taken for a possessive.
  for (const [index, token] of tokens.entries())
    if (is(token, 'AUX') && is(tokens[index - 1], 'NOUN') && tokens[index - 1]?.start === token.start)
      written.set(token, token.text);
  namePeople(tokens, voice, written);
  const began = spellOutDates(tokens, voice.at, written);
  return { claim: asSentence(rewrite(text, tokens, written), voice.name), began };
}

function namePeople(tokens: Token[], { name, listener, atWork }: Voice, written: Map<Token, string>): void {
  /** Whom "they" would be taken for: the last of "I" and "we" that was named as a subject. */
  let named: string | undefined;
  /** The subject was "X and I". */
  let hasPartner = false;
  const hasOwnThey = anySays(tokens, 'they them their');
  for (const [index, token] of tokens.entries()) {
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    const isPaired =
      says(next, 'and') || (index < 4 && says(previous, 'and') && !tokens.slice(0, index).some(isVerb));
    // A capital inside a sentence makes a name of it.
    if (
      says(token, 'let') &&
      says(next, 'us') &&
      (token.text === 'let' || !previous || is(previous, 'PUNCT'))
    ) {
      written.set(token, `${atWork ? `${name}'s team` : name} decided`).set(next as Token, 'to');
    } else if (
      says(token, KIN_TITLES) &&
      (index === 0 ? !is(next, 'NOUN', 'NAME', 'PREP') : isBare(token, previous))
    ) {
      written.set(token, `${name}'s ${token.word}`);
    } else if (listener && says(token, 'you your')) {
      written.set(token, is(token, 'POSS') ? `${listener}'s` : listener);
      if (says(token, 'you') && !isPaired && !is(previous, 'VERB', 'PREP'))
        agree(tokens, index, 'one', written);
    } else if (is(token, 'PRON', 'POSS') && THEY.has(token.word) && !written.has(token)) {
      const who = atWork && says(token, 'we us our ours') ? `${name}'s team` : name;
      const isCouple = hasPartner && says(token, 'we us our ours');
      const isKnown = ((named === who || isCouple) && !hasOwnThey) || says(token, 'myself ourselves');
      hasPartner ||= isPaired && says(token, 'i');
      const full = says(token, 'my our mine ours') ? `${name}'s` : who;
      written.set(token, isKnown ? (THEY.get(token.word) as string) : full);
      if (!says(token, 'i we') || isPaired) continue;
      if (says(next, 'both all') && !isKnown) written.set(next as Token, '');
      agree(tokens, index, isKnown ? 'several' : 'one', written);
      named = who;
    }
  }
}

/** Written as a name, with no word before it that says whose. */
function isBare(token: Token, previous: Token | undefined): boolean {
  return /^\p{Lu}/u.test(token.text) && is(previous, 'VERB', 'PREP');
}

function isVerb(token: Token): boolean {
  return is(token, 'VERB', 'AUX');
}

/** Makes the verbs of the subject at an index agree with a name, or with "they". */
function agree(
  tokens: Token[],
  subject: number,
  number: 'one' | 'several',
  written: Map<Token, string>,
): void {
  const at = pastAdverbs(tokens, subject + (says(tokens[subject + 1], 'all both') ? 2 : 1));
  const verb = tokens[at];
  if (!verb || !is(verb, 'VERB', 'AUX', 'NOUN', 'ADJ') || isIn(verb, MODALS)) return;
  if (number === 'several') {
    if (says(verb, 'am was')) written.set(verb, says(verb, 'am') ? 'are' : 'were');
    return;
  }
  if (says(verb, 'were')) written.set(verb, 'was');
  // "I put" stays "put", unless it is a habit.
  const isPast =
    isIn(verb, UNCHANGING_VERBS) && !anySays(tokens, 'sometimes usually often always every never');
  if (hasForm(verb, 'base') && !isPast) written.set(verb, thirdPerson(verb.word));

  // "I read print and listen to podcasts" has two verbs to agree, unless the second follows a "to" or a "do not".
  const opens = (index: number, list: string): boolean =>
    says(tokens[index], list) && is(tokens[pastAdverbs(tokens, index + 1)], 'VERB', 'AUX');
  const end = until(
    tokens,
    (token, index) => is(token, 'SUB', 'WH') || says(token, 'i we you he she they') || opens(index, 'to'),
    at + 1,
  );
  const joined = until(tokens, (_, index) => opens(index, says(verb, 'do') ? 'but' : 'and but ,'), at + 1);
  if (joined < end) agree(tokens, joined, number, written);
}

/** Spells out each time phrase whose meaning would drift. A birthday or a weekly slot is left as it is. */
function spellOutDates(
  tokens: Token[],
  said: string | undefined,
  written: Map<Token, string>,
): DateMention | undefined {
  let began: DateMention | undefined;
  for (const [index, token] of tokens.entries()) {
    if (!token.dates) continue;
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    const isDeadline = says(previous, 'to until till for by before');
    const looksBack =
      says(previous, 'since') || (!isDeadline && !isSoon(token, said) && isReport(tokens, index));
    const date = looksBack ? token.dates.past : token.dates.future;
    if (!date) continue;
    const starts =
      !says(next, 'to') && anySays(tokens.slice(0, index), 'start starts starting beginning from');
    if (looksBack || (starts && !isDeadline)) began ??= date;

    const isOccasion = looksBack
      ? !anySays(tokens, 'born')
      : /^[a-z]+day\b/.test(token.word) && isPlanned(tokens);
    const isInRange =
      says(previous, 'to from') || (says(next, 'to through and - –') && is(tokens[index + 2], 'DATE', 'NUM'));
    if (!date.relative || !(DRIFTING.test(token.word) || (isOccasion && !isInRange))) continue;
    const isGoverned = is(previous, 'DET', 'POSS', 'OF') || says(previous, TIME_PREPOSITIONS);
    // "For the past few months" gives a stretch, which runs from one date to another.
    if (says(previous, 'for') && looksBack && describeDate(date).includes(' to '))
      written.set(previous as Token, 'from');
    if (isGoverned || is(next, 'OF') || (index === 0 && is(next, 'AUX')))
      written.set(token, describeDate(date));
    else {
      // The date brings the preposition that suits it.
      if (says(previous, PLAIN_PREPOSITIONS)) written.set(previous as Token, '');
      written.set(token, describeWhen(date));
    }
  }
  return began;
}

/**
 * Whether a day with no year comes round within a few weeks. In "I booked the hall for the 6 May concert", the tense is
 * not the date's, and nobody means a day eleven months back without saying so.
 */
function isSoon({ dates }: Token, said: string | undefined): boolean {
  const [past = 0, now = 0, future = 0] = [dates?.past?.first, said, dates?.future?.first].map(toMs);
  return dates?.past?.precision === 'day' && now - past > LONGEST_WITHOUT_YEAR_MS && future > now;
}

/** Whether the clause around an index tells of the past. Its tense is that of the first verb after its subject. */
function isReport(tokens: Token[], index: number): boolean {
  const isSubject = (token: Token): boolean => says(token, 'i we he she they');
  const from = Math.max(0, tokens.slice(0, index).findLastIndex(isSubject));
  const at = until(tokens, isVerb, from);
  const [verb, next] = [tokens[at], tokens[pastAdverbs(tokens, at + 1)]];
  if (says(verb, 'have has') && next && mayBeParticiple(next))
    return !says(next, 'got') && !anySays(tokens, 'next');
  return (
    hasForm(verb, 'past', 'participle') ||
    isIn(verb, UNCHANGING_VERBS) ||
    /\b(?:last|ago|yesterday)\b/.test(tokens[index]?.word ?? '')
  );
}

function isPlanned(tokens: Token[]): boolean {
  return (
    anySays(tokens, 'will have start leave fly') ||
    tokens.some((token) => isVerb(token) && hasForm(token, 'ing'))
  );
}

/** Puts the new words in their tokens' places. A contraction is spelled out if either half changes. */
function rewrite(text: string, tokens: Token[], written: Map<Token, string>): string {
  let result = '';
  let position = 0;
  for (const token of tokens) {
    if (token.start < position || !written.has(token)) continue;
    const halves = tokens
      .filter(({ start }) => start === token.start)
      .map((half) => written.get(half) ?? half.text);
    result += text.slice(position, token.start) + halves.join(' ');
    position = token.end;
  }
  return (result + text.slice(position)).replace(/ {2,}/g, ' ').trim();
}

/** An identifier and a speaker's own spelling of their name keep their case. */
function asSentence(text: string, name: string): string {
  const keepsCase =
    !/^\p{Ll}+(?:['’]\p{Ll}+)?[ ,]/u.test(text) || (!name.startsWith('the ') && text.startsWith(`${name} `));
  const opened = keepsCase ? text : text.charAt(0).toUpperCase() + text.slice(1);
  return /[.!?]["”]?$/.test(opened) ? opened : `${opened}.`;
}
