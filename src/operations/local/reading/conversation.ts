import { DAY_MS, toMs } from '../../../memory/time.js';
import { UNNAMED_USER } from '../../../memory/vocabulary.js';
import type { Turn } from '../../operations.js';
import { type Clause, finiteOf, isProgressive, tenseOf, tokensOf } from '../english/clause.js';
import { formOf, singular } from '../english/inflect.js';
import { isKnown } from '../english/lexicon.js';
import { categorized } from '../english/noun-phrase.js';
import { sentences } from '../english/sentences.js';
import { tag } from '../english/tag.js';
import { is, render, says, type Token, trimPunctuation, wording } from '../english/token.js';
import { tokenize } from '../english/tokenize.js';
import { PERSONAL_CATEGORIES } from '../vocabulary/categories.js';
import { UNDECIDED } from '../vocabulary/concepts.js';
import {
  CUES,
  type Cue,
  DISOWNING,
  GENERALIZING,
  INVENTING,
  JOKING,
  ROLE_PLAY,
  SARCASM,
  SUPPOSING,
} from '../vocabulary/discourse.js';
import { WORK } from '../vocabulary/nouns.js';
import { amend } from './amendments.js';
import { announced, topicOf } from './announcements.js';
import { asidesOf } from './asides.js';
import { complete } from './complete.js';
import { instructionIn } from './instructions.js';
import { isForeign } from './language.js';
import { itemsOf } from './lists.js';
import { proseOf } from './prose.js';
import { noteReferents, type Referents, resolveReferences } from './references.js';
import { joinReply, questionBefore, shortReply } from './replies.js';
import { shortenings } from './shortenings.js';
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
  /** What it takes for granted, which is kept in its place if it proves to be of no lasting use. */
  asides: Assertion[];
}

interface Sentence {
  tokens: Token[];
  utterances: Utterance[];
}

/** Longer runs without a full stop are data, not sentences. */
const MAX_SENTENCE_TOKENS = 160;

/** A longer message is a pasted document, of which only the start is read. */
export const MAX_SENTENCES = 1_000;

const PLAINLY = { opening: [], hedged: false };

/** Reads the turns of one conversation in order, keeping what later turns refer back to. */
export class Conversation {
  readonly skipped = new Set<'foreign' | 'long'>();
  private readonly referents = new Map<string, Referents>();
  private readonly lastKept = new Map<string, Clause>();
  /** Two or more people are talking, and no assistant. */
  readonly amongPeople: boolean;
  private readonly present: ReadonlySet<string>;
  private inFiction = false;
  private atWork = false;

  constructor(private readonly turns: Turn[]) {
    const people = new Set(turns.filter(isHuman).map(({ speaker }) => speaker));
    this.amongPeople = people.size > 1 && turns.every(isHuman);
    this.present = new Set(
      [...people].map((name) => name.toLowerCase()).filter((name) => name !== UNNAMED_USER),
    );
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
    // Once another has spoken, "it" is likelier to point at something of theirs.
    const before = this.turns.slice(0, index).findLast(({ origin }) => origin !== 'tool');
    const hasLapsed = (toMs(turn.at) ?? 0) - (toMs(before?.at) ?? Infinity) > DAY_MS;
    const isAnswered = before?.speaker !== turn.speaker;
    const referents: Referents = {
      topic: topicOf(questionBefore(this.turns, index) ?? []),
      people: hasLapsed ? [] : (this.referents.get(turn.speaker)?.people ?? []),
      things: isAnswered || hasLapsed ? [] : (this.referents.get(turn.speaker)?.things ?? []),
      present: this.present,
    };
    this.referents.set(turn.speaker, referents);

    const assertions: Assertion[] = [];
    const cues = new Set<Cue>(GENERALIZING.test(wording(tokens)) ? ['rules'] : []);
    for (const [position, sentence] of all.entries()) {
      const words = wording(sentence.tokens);
      if (ROLE_PLAY.end.test(words)) this.inFiction = false;
      else if (!this.amongPeople && ROLE_PLAY.start.test(words)) this.inFiction = true;
      if (this.inFiction) continue;
      if (INVENTING.test(words)) break;
      if (isSarcastic(sentence, turn.text) || DISOWNING.test(words)) continue;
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
      if (found.length > 0)
        for (const cue of cues) if (cue !== 'rules' && cue !== 'promotion') cues.delete(cue);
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
          const tokens = tag(withNames(untagged, this.present));
          parsed.push({ tokens, utterances: splitClauses(tokens) });
        }
      }
    }
    return parsed;
  }

  private readSentence(
    { tokens, utterances }: Sentence,
    speaker: string,
    referents: Referents,
    setting: Setting,
  ): Assertion[] {
    const found: Assertion[] = [];
    const instruction = this.amongPeople ? undefined : instructionIn(tokens, utterances);
    let previous = this.lastKept.get(speaker);
    for (const [position, utterance] of utterances.entries()) {
      if (isSupposed(utterance) && !instruction?.covers.includes(utterance)) break;
      const said = tokensOf(utterance.clause);
      const { mood, opening } = utterance;
      const continues = position > 0 || (mood === 'ellipsis' && opening[0] !== 'and');
      const whole =
        isStated(utterance, utterances[position + 1]) &&
        !(this.amongPeople && isExclaimed(utterance, previous))
          ? complete(utterance, continues ? previous : undefined, referents.people.at(-1))
          : undefined;
      const readings = (whole ? shortenings(whole) : []).flatMap(
        (reading) => resolveReferences(reading, referents) ?? [],
      );
      // "I think that will help" is a reply, and no plan.
      const predicts =
        utterance.hedged &&
        readings.some((reading) => tenseOf(reading) === 'future' && !says(reading.subject[0], 'i we'));
      const kept =
        readings.find((reading) => !predicts && isWorthKeeping(reading, setting)) ??
        announced(utterance, referents, setting.cues);
      const clause = kept ?? readings[0];
      const asides = asidesOf(said).map((aside) =>
        this.assertion(aside, tokensOf(aside), PLAINLY, { ...setting, cues: new Set() }),
      );

      if (instruction?.covers.includes(utterance)) {
        const { clause, covers, cue } = instruction;
        if (utterance === covers[0])
          found.push(this.assertion(clause, clause.rest, PLAINLY, { ...setting, cues: new Set([cue]) }));
      } else if (kept) {
        // What happened fades, and who "my dentist" is must outlast it.
        const happened = tenseOf(kept) === 'past';
        found.push(
          ...itemsOf(kept).map((item) => ({
            ...this.assertion(item, said, utterance, setting),
            asides: happened ? [] : asides,
          })),
          ...(happened ? asides : []),
        );
      } else found.push(...asides);

      referents.topic =
        topicOf(said) ?? (mood === 'command' || mood === 'question' ? undefined : referents.topic);
      if (kept || mood === 'statement' || mood === 'command' || said.length > (mood === 'fragment' ? 1 : 2))
        noteReferents(referents, clause ?? utterance.clause);
      previous = clause?.subject.length ? clause : undefined;
      // What follows "she said" is hers.
      if (says(said.at(-1), 'said says wrote goes went like') && mood === 'statement') break;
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
      return [this.assertion(amended, tokens, PLAINLY, { ...setting, cues: new Set(['correction']) })];

    const reply = position === 0 ? shortReply(utterances[0]) : undefined;
    const question = reply && questionBefore(this.turns, index);
    if (!question || (hasClauses && reply.length === 0)) return [];
    const joined = joinReply(question, reply, tokens);
    const clause =
      joined && resolveReferences(joined, this.referents.get(speaker) ?? { people: [], things: [] });
    if (!clause || !isWorthKeeping(clause, { ...setting, asking: false })) return [];
    return [this.assertion(clause, reply.length > 0 ? reply : tokens.slice(0, 1), PLAINLY, setting)];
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
    const atWork = !this.amongPeople && (this.atWork || technical);
    return { clause, said, cues, opening, hedged, atWork, asides: [] };
  }
}

/** Capitalizes the names of those present, and drops one that only addresses its bearer: "..., Nate!" */
function withNames(tokens: Token[], present: ReadonlySet<string>): Token[] {
  return tokens.flatMap((token, index) => {
    const isShortForm =
      /^\p{Lu}\p{Ll}{2,}$/u.test(token.text) &&
      !isKnown(token.word) &&
      [...present].some((name) => name.startsWith(token.word.slice(0, 4).replace(/(.)\1$/, '$1')));
    if (!present.has(token.word) && !isShortForm) return [token];
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    if ((!previous || says(previous, ', hey hi thanks wow')) && (is(next, 'PUNCT') || (previous && !next)))
      return [];
    const isWord = token.text === token.word && isKnown(token.word);
    return [isWord ? token : { ...token, text: token.text.replace(/^./, (first) => first.toUpperCase()) }];
  });
}

function isHuman({ origin = 'human' }: Turn): boolean {
  return origin === 'human' || origin === 'import';
}

/** Not supposed, nor turned into a question by a closing "isn't it?". */
function isStated({ mood }: Utterance, next: Utterance | undefined): boolean {
  const isChecked =
    next?.mood === 'question' && /^(?:is|are|does|do) not (?:it|they)$/.test(wording(tokensOf(next.clause)));
  return mood !== 'condition' && !isChecked;
}

/** Between people, "having you around!" and "have fun" are not short for "I am having" and "I have". */
function isExclaimed({ mood, clause, opening }: Utterance, previous: Clause | undefined): boolean {
  const verb = finiteOf(clause);
  if (mood !== 'ellipsis' || !verb) return false;
  const isJoined = previous !== undefined && opening[0] === 'and' && isProgressive(previous);
  return formOf(verb.word) === 'ing'
    ? !isJoined && clause.verbs.length === 1
    : says(verb, 'have') && !is(clause.rest[0], 'DET', 'NUM') && clause.verbs.length === 1;
}

function isSarcastic({ tokens }: Sentence, text: string): boolean {
  const end = (tokens.at(-1)?.place?.end ?? 0) + 3;
  const praises = tokens.some((token) => says(token, 'love adore favourite favorite best great'));
  return praises && SARCASM.test(text.slice(tokens[0]?.place?.start, end));
}

function isSupposed({ clause, mood }: Utterance): boolean {
  const words = wording(tokensOf(clause));
  const conditional = says(tokensOf(clause)[0], 'if unless') && mood !== 'command' && !UNDECIDED.test(words);
  return conditional || SUPPOSING.test(words);
}
