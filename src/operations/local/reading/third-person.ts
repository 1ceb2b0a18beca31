import { describeDate, describeWhen } from '../dates/describe-date.js';
import type { DateMention } from '../dates/find-dates.js';
import { type Clause, isProgressive, tenseOf, tokensOf, verbOf } from '../english/clause.js';
import { formOf, isPlural, thirdPerson } from '../english/inflect.js';
import { isCompanion, isNameLike } from '../english/noun-phrase.js';
import { is, render, says, supplied, type Token, until } from '../english/token.js';
import { MODALS } from '../vocabulary/grammar.js';

export interface Voice {
  /** What to call the speaker. */
  name: string;
  /** "We" is the speaker's team. Otherwise it is read as the speaker, who is one of "us". */
  atWork: boolean;
  hedged: boolean;
}

const PRONOUNS: Record<string, string> = {
  i: 'they',
  we: 'they',
  me: 'them',
  us: 'them',
  my: 'their',
  our: 'their',
  mine: 'theirs',
  ours: 'theirs',
  myself: 'themselves',
  ourselves: 'themselves',
};

/** What a time phrase means in this clause: a report looks back, and anything else looks ahead. */
export function dateIn(clause: Clause, token: Token, previous?: Token): DateMention | undefined {
  const tense = tenseOf(clause);
  const rescheduled = says(previous, 'to until till for by');
  const looksBack = ((tense === 'past' || tense === 'perfect') && !rescheduled) || says(previous, 'since');
  return looksBack ? token.dates?.past : token.dates?.future;
}

/** Spells out a time phrase whose meaning would drift. A birthday or a weekly slot is left as it is. */
function fixDates(clause: Clause, tokens: Token[]): Token[] {
  const tense = tenseOf(clause);
  const isOccasion =
    tense !== 'present' || isProgressive(clause) || /^(?:have|start|leave|fly|begin)$/.test(verbOf(clause));
  return tokens.flatMap((token, index) => {
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    const date = is(token, 'DATE') ? dateIn(clause, token, previous) : undefined;
    if (!date?.relative) return [token];
    const drifts =
      /\b(?:last|next|this|ago|back|past|coming|other)\b|^in |today|tonight|yesterday|tomorrow|tmrw/.test(
        token.word,
      );
    const isReport =
      (tense === 'past' || tense === 'perfect' || says(previous, 'since')) &&
      !says(previous, 'to from') &&
      !clause.verbs.some((verb) => says(verb, 'born'));
    const isWeekday =
      /^[a-z]+day\b/.test(token.word) &&
      isOccasion &&
      !says(previous, 'to from') &&
      !says(next, 'to') &&
      !is(next, 'NOUN');
    if (!drifts && !isReport && !isWeekday) return [token];
    const governed =
      clause.subject.some(({ place }) => place === token.place) ||
      (is(previous, 'PREP') && !says(previous, 'over on at in down along')) ||
      is(previous, 'DET', 'POSS') ||
      is(next, 'OF');
    if (says(previous, 'over on at in')) Object.assign(previous as Token, { text: '' });
    return [{ ...token, text: governed ? describeDate(date) : describeWhen(date) }];
  });
}

function agree(tokens: Token[], subject: number, singular: boolean): void {
  const verb =
    tokens[until(tokens, (token) => !is(token, 'ADV', 'NOT') && !says(token, 'all both'), subject + 1)];
  if (!verb || !is(verb, 'VERB', 'AUX') || MODALS.has(verb.word)) return;
  if (!singular) verb.text = { am: 'are', was: 'were' }[verb.word] ?? verb.text;
  else if (says(verb, 'were')) verb.text = 'was';
  else if (formOf(verb.word) === 'base') {
    verb.text = thirdPerson(verb.word);
    // "I read print and listen to podcasts" has two verbs to agree, unless the second follows a "to".
    const end = until(
      tokens,
      (token, index) =>
        is(token, 'SUB', 'WH', 'NOT', 'AUX', 'PRON') || (says(token, 'to') && is(tokens[index + 1], 'VERB')),
      tokens.indexOf(verb) + 1,
    );
    const joined = tokens
      .slice(0, end)
      .findIndex(
        (token, index) => index > subject + 1 && says(token, 'and but') && is(tokens[index + 1], 'VERB'),
      );
    if (joined > 0) agree(tokens, joined, true);
  }
}

/** Writes a clause as a claim that is clear to any reader at any later time. */
export function toThirdPerson(clause: Clause, { name, atWork, hedged }: Voice): string {
  const { lead, subject, verbs, rest } = clause;
  const isCommand = subject.length === 0;
  const trailing = lead
    .filter((token, index) => index < lead.length - 1 || !is(token, 'PUNCT'))
    .map((token, index) =>
      index === 0 && !is(token, 'DATE', 'NAME')
        ? { ...token, text: token.word, glued: false }
        : { ...token, glued: index > 0 && token.glued },
    );
  const ordered = isCommand ? [...lead, ...verbs, ...rest] : [...subject, ...verbs, ...rest, ...trailing];
  const tokens = fixDates(
    clause,
    ordered.map((token) => ({ ...token })),
  );
  const speaksOfSelf = says(subject[0], 'i we') || hedged;
  const isOwnThing =
    says(subject[0], 'my') &&
    !subject.some((token) => isCompanion(token) || is(token, 'NAME') || isPlural(token.word));
  const isPast =
    tenseOf(clause) === 'past' &&
    !tokensOf(clause).some((token) => says(token, 'sometimes usually often always'));

  for (const [index, token] of tokens.entries()) {
    const inPair =
      (says(tokens[index - 1], 'and') && index < subject.length) || (index === 0 && says(tokens[1], 'and'));
    // A word that opened a reply no longer opens the claim.
    if (index > 0 && is(token, 'NOUN', 'VERB', 'ADJ', 'NUM') && /^[A-Z][a-z]+$/.test(token.text))
      token.text = token.word;
    if (
      is(token, 'OF') &&
      isPlural(tokens[index - 1]?.word ?? '') &&
      tokens[index - 1]?.word.endsWith('s') &&
      is(tokens[index - 1], 'NOUN')
    )
      token.text = "'";
    if (is(token, 'QUOTE')) token.text = token.text.replace(/[,.](?=.$)/, '');
    else if (says(token, 'you your') && !isCommand) {
      token.text = is(token, 'POSS') ? "the assistant's" : 'the assistant';
      if (!is(tokens[index - 1], 'VERB', 'PREP') && says(token, 'you')) agree(tokens, index, true);
    } else if (says(token, 'can') && says(tokens[index + 1], 'not')) {
      Object.assign(tokens[index + 1] as Token, { glued: true });
    } else if (Object.hasOwn(PRONOUNS, token.word) && is(token, 'PRON', 'POSS')) {
      const named =
        ((speaksOfSelf || (isOwnThing && index >= subject.length)) &&
          (index > 0 || hedged) &&
          !(atWork && says(subject[0], 'we') && says(token, 'i me my'))) ||
        says(token, 'myself ourselves');
      const who = atWork && says(token, 'we us') ? `${name}'s team` : name;
      token.text = named ? (PRONOUNS[token.word] ?? '') : says(token, 'my our mine ours') ? `${name}'s` : who;
      if (says(token, 'i we') && !inPair && !(index === 0 && isPast && !says(verbs[0], 'were')))
        agree(tokens, index, !named);
    }
  }
  const kept = tokens.filter(
    (token, index) =>
      token.text &&
      !says(token, 'literally honestly basically actually kinda sorta totally definitely') &&
      !(says(token, 'both all') && says(tokens[index - 1], 'we')),
  );
  if (says(kept[0], 'let') && says(kept[1], 'us'))
    kept.splice(0, 2, supplied(`${atWork ? `${name}'s team` : name} decided to`, 'VERB'));
  const [first] = kept;
  if (first && hedged && is(first, 'DET')) first.text = first.word;
  const unclosed = kept.findLast((token) => says(token, '( )'))?.word === '(';
  const text = (hedged ? `${name} thinks that ` : '') + render(kept) + (unclosed ? ')' : '');
  const keepsCase =
    !hedged &&
    (is(first, 'CODE') ||
      (first?.word.includes('-') && isNameLike(first)) ||
      (text.startsWith(name) && name !== 'the user') ||
      /^\w[a-z]*[A-Z]/.test(text));
  return `${keepsCase ? text : text.charAt(0).toUpperCase() + text.slice(1)}${text.endsWith('.') ? '' : '.'}`;
}
