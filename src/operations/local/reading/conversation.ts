import type { Turn } from '../../operations.js';
import { type Clause, tokensOf } from '../english/clause.js';
import { singular } from '../english/inflect.js';
import { categorized } from '../english/noun-phrase.js';
import { sentences } from '../english/sentences.js';
import { tag } from '../english/tag.js';
import { is, render, says, type Token, trimPunctuation, until, wording } from '../english/token.js';
import { tokenize } from '../english/tokenize.js';
import { PERSONAL_CATEGORIES } from '../vocabulary/categories.js';
import { UNDECIDED } from '../vocabulary/concepts.js';
import { CUES, type Cue, INVENTING, JOKING, ROLE_PLAY, SUPPOSING } from '../vocabulary/discourse.js';
import { WORK } from '../vocabulary/nouns.js';
import { amend } from './amendments.js';
import { asidesOf } from './asides.js';
import { complete } from './complete.js';
import { isForeign } from './language.js';
import { proseOf } from './prose.js';
import { noteReferents, type Referents, resolveReferences } from './references.js';
import { joinReply } from './replies.js';
import { splitClauses, type Utterance } from './split-clauses.js';
import { isWorthKeeping, type Setting } from './worth.js';

/** A complete clause that its speaker asserts, and that is worth keeping. */
export interface Assertion {
  clause: Clause;
  /** The words of this turn that state it. */
  said: Token[];
  cues: ReadonlySet<Cue>;
  opening: string[];
  hedged: boolean;
  atWork: boolean;
}

interface Sentence {
  tokens: Token[];
  utterances: Utterance[];
}

/** Longer runs without a full stop are data, not sentences. */
const MAX_SENTENCE_TOKENS = 160;

/** A longer message is a pasted document, of which only the start is read. */
export const MAX_SENTENCES = 1_000;

/** How much of the end of another's turn is searched for its question. */
const QUESTION_WINDOW = 400;

/** Reads the turns of one conversation in order, keeping what later turns refer back to. */
export class Conversation {
  readonly skipped = new Set<'foreign' | 'long'>();
  private readonly referents = new Map<string, Referents>();
  private readonly lastKept = new Map<string, Clause>();
  private readonly amongPeople: boolean;
  private inFiction = false;
  private atWork = false;

  constructor(private readonly turns: Turn[]) {
    const people = new Set(turns.filter(isHuman).map(({ speaker }) => speaker));
    this.amongPeople = people.size > 1 && turns.every(isHuman);
  }

  read(index: number): Assertion[] {
    const turn = this.turns[index];
    if (!turn || !isHuman(turn)) return [];
    const all = this.parse(turn, index);
    const tokens = all.flatMap((sentence) => sentence.tokens);
    this.atWork ||=
      !this.amongPeople && tokens.some((token) => is(token, 'CODE') && !token.word.includes('@'));
    const asking = all.some(({ utterances }) =>
      utterances.some(({ mood }) => mood === 'question' || mood === 'command'),
    );
    const referents = this.referents.get(turn.speaker) ?? { people: [] };
    this.referents.set(turn.speaker, referents);

    const assertions: Assertion[] = [];
    const cues = new Set<Cue>();
    for (const [position, sentence] of all.entries()) {
      const words = wording(sentence.tokens);
      if (ROLE_PLAY.end.test(words)) this.inFiction = false;
      else if (!this.amongPeople && ROLE_PLAY.start.test(words)) this.inFiction = true;
      if (this.inFiction) continue;
      if (INVENTING.test(words)) break;
      if (JOKING.test(words)) {
        assertions.pop();
        if (sentence.utterances.length < 2 || !JOKING.test(wording(sentence.tokens.slice(0, 3)))) continue;
      }
      for (const [cue, pattern] of Object.entries(CUES)) if (pattern.test(words)) cues.add(cue as Cue);

      const setting = { cues: new Set(cues), amongPeople: this.amongPeople, asking };
      const found = this.readSentence(sentence, turn.speaker, referents, setting);
      if (found.length === 0 || position === 0)
        found.unshift(...this.readAsResponse(sentence, index, position, found.length > 0, setting));
      for (const { clause } of found) this.lastKept.set(turn.speaker, clause);
      // A list of rules runs to the end of the message; other cues colour one statement.
      if (found.length > 0) for (const cue of cues) if (cue !== 'rules') cues.delete(cue);
      assertions.push(...found);
    }
    return assertions;
  }

  private parse({ text, at }: Turn, turn: number): Sentence[] {
    const parsed: Sentence[] = [];
    for (const { start, end } of proseOf(text)) {
      for (const untagged of sentences(tokenize(text.slice(start, end), { turn, offset: start, said: at }))) {
        if (parsed.length === MAX_SENTENCES) {
          this.skipped.add('long');
          return parsed;
        }
        if (isForeign(render(untagged.slice(0, MAX_SENTENCE_TOKENS)))) this.skipped.add('foreign');
        else if (untagged.length <= MAX_SENTENCE_TOKENS) {
          const tokens = tag(untagged);
          parsed.push({ tokens, utterances: splitClauses(tokens) });
        }
      }
    }
    return parsed;
  }

  private readSentence(
    { utterances }: Sentence,
    speaker: string,
    referents: Referents,
    setting: Setting,
  ): Assertion[] {
    const found: Assertion[] = [];
    let previous = this.lastKept.get(speaker);
    for (const [position, utterance] of utterances.entries()) {
      const said = tokensOf(utterance.clause);
      if (isSupposed(utterance)) break;
      const states = utterance.mood !== 'question' && utterance.mood !== 'condition';
      const whole = states
        ? complete(
            utterance,
            position > 0 || (utterance.mood === 'ellipsis' && utterance.opening[0] !== 'and')
              ? previous
              : undefined,
          )
        : undefined;
      const clause = whole && resolveReferences(withoutOffer(whole), referents);
      if (clause && isWorthKeeping(clause, setting))
        found.push(this.assertion(clause, said, utterance, setting));
      else
        for (const aside of asidesOf(said))
          found.push(
            this.assertion(
              aside,
              tokensOf(aside),
              { opening: [], hedged: false },
              { ...setting, cues: new Set() },
            ),
          );
      if (clause || utterance.mood !== 'fragment' || said.length > 1)
        noteReferents(referents, clause ?? utterance.clause);
      previous = clause?.subject.length ? clause : undefined;
      // What follows "she said" is hers.
      if (says(said.at(-1), 'said says wrote goes went like') && utterance.mood === 'statement') break;
    }
    return found;
  }

  /** Reads words that are no clause by themselves as a correction, or as the answer to a question. */
  private readAsResponse(
    { tokens, utterances }: Sentence,
    index: number,
    position: number,
    hasClauses: boolean,
    setting: Setting,
  ): Assertion[] {
    const speaker = this.turns[index]?.speaker ?? '';
    const kept = this.lastKept.get(speaker);
    const corrects =
      setting.cues.has('correction') || /^(?:actually|sorry)\b.*\d|, not /.test(wording(tokens));
    const amended =
      corrects && !hasClauses && kept && !says(tokens.at(-1), '?') && amend(kept, trimPunctuation(tokens));
    if (amended)
      return [
        this.assertion(
          amended,
          tokens,
          { opening: [], hedged: false },
          { ...setting, cues: new Set(['correction']) },
        ),
      ];

    const [first] = utterances;
    const isShort =
      !first ||
      (first.mood !== 'question' &&
        (first.mood === 'fragment'
          ? !complete(first, undefined)
          : first.clause.rest.length === 0 || (first.mood !== 'statement' && tokens.length <= 3)));
    const question = position === 0 && isShort ? this.questionBefore(index) : undefined;
    const reply = first && first.mood !== 'statement' ? tokensOf(first.clause) : [];
    if (!question || (hasClauses && reply.length === 0)) return [];
    const joined = joinReply(question, reply, tokens);
    const clause = joined && resolveReferences(joined, this.referents.get(speaker) ?? { people: [] });
    if (!clause || !isWorthKeeping(clause, { ...setting, asking: false })) return [];
    return [
      this.assertion(
        clause,
        reply.length > 0 ? reply : tokens.slice(0, 1),
        { opening: [], hedged: false },
        setting,
      ),
    ];
  }

  private questionBefore(index: number): Token[] | undefined {
    const turn = this.turns[index - 1];
    if (!turn || turn.speaker === this.turns[index]?.speaker || !(isHuman(turn) || turn.origin === 'model'))
      return undefined;
    const offset = Math.max(0, turn.text.length - QUESTION_WINDOW);
    const asked = sentences(tokenize(turn.text.slice(offset), { turn: index - 1, offset })).findLast(
      (sentence) => sentence.at(-1)?.word.includes('?'),
    );
    if (!asked) return undefined;
    const tokens = tag(asked);
    const start = until(
      tokens,
      (token, at) =>
        is(token, 'WH', 'AUX') &&
        (at === 0 || is(tokens[at - 1], 'PUNCT', 'CONJ', 'ADV')) &&
        !says(tokens[at - 1], 'i'),
    );
    return trimPunctuation(
      tokens.slice(
        start,
        until(tokens, (token) => says(token, ', ( - — so'), start),
      ),
    );
  }

  private assertion(
    clause: Clause,
    said: Token[],
    { opening, hedged }: Pick<Utterance, 'opening' | 'hedged'>,
    { cues }: Setting,
  ): Assertion {
    const tokens = tokensOf(clause);
    const technical =
      tokens.some((token) => WORK.has(singular(token.word)) || says(token, 'use')) ||
      categorized(tokens).some(({ category }) => !PERSONAL_CATEGORIES.has(category));
    return { clause, said, cues, opening, hedged, atWork: !this.amongPeople && (this.atWork || technical) };
  }
}

function isHuman({ origin = 'human' }: Turn): boolean {
  return origin === 'human' || origin === 'import';
}

function isSupposed({ clause, mood }: Utterance): boolean {
  const words = wording(tokensOf(clause));
  const conditional = says(tokensOf(clause)[0], 'if unless') && mood !== 'command' && !UNDECIDED.test(words);
  return conditional || SUPPOSING.test(words);
}

/** Drops a closing "if you ever need it", which conditions the telling and not the fact. */
function withoutOffer(clause: Clause): Clause {
  const offer = until(
    clause.rest,
    (token, index) =>
      clause.subject.length > 0 &&
      says(token, 'if case') &&
      says(clause.rest[index + 1], 'you that it') &&
      !says(clause.subject[0], 'you') &&
      !says(clause.verbs.at(-1), 'prefer like love hate'),
  );
  const end = says(clause.rest[offer], 'case') ? offer - 1 : offer;
  return { ...clause, rest: trimPunctuation(clause.rest.slice(0, end)) };
}
