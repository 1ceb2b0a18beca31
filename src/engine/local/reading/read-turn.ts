import { says, type Token, trimPunctuation, wording } from '../../../english/token.js';
import { BARE_CORRECTION, CUES, type Cue, GENERALIZING } from '../../../english/vocabulary/discourse.js';
import type { Assertion } from './assertion.js';
import type { Sentence } from './parse-turn.js';
import { readSentence } from './read-sentence.js';
import { resolveReferences } from './references/resolve-references.js';
import { amend } from './replies/amend.js';
import { joinReply, shortReply } from './replies/join-reply.js';
import { isWorthKeeping } from './sifting/is-worth-keeping.js';
import type { Setting } from './sifting/setting.js';
import type { Sincerity } from './sincerity.js';
import { asksForSomething } from './splitting/utterance.js';
import type { Thread } from './thread.js';

interface TurnContext {
  text: string;
  /** The question with which the turn before ended. */
  question: Token[] | undefined;
  thread: Thread;
  sincerity: Sincerity;
  amongPeople: boolean;
  dictating: boolean;
}

/** These colour the rest of their message. Any other cue colours one statement. */
const LASTING_CUES: Cue[] = ['rules', 'promotion'];

/** What the sentences of one message assert, in order. */
export function readTurn(parsed: Sentence[], context: TurnContext): Assertion[] {
  const { text, question, thread, sincerity, amongPeople, dictating } = context;
  const asking = parsed.some(({ utterances }) => utterances.some(asksForSomething));
  const bySentence: Assertion[][] = [];
  let cues: Cue[] = GENERALIZING.test(wording(parsed.flatMap(({ tokens }) => tokens))) ? ['rules'] : [];

  for (const [position, sentence] of parsed.entries()) {
    const stance = sincerity.stanceOf(sentence.tokens, text);
    if (stance === 'inventing') break;
    if (stance === 'insincere') continue;
    if (stance === 'recanting') bySentence.pop();

    cues.push(...cuesIn(sentence.tokens));
    const setting = { cues: new Set(cues), amongPeople, asking, dictating };
    const found = readSentence(sentence, thread, setting);
    const response =
      (found.length === 0 ? readCorrection(sentence, thread, setting) : undefined) ??
      (position === 0 && question
        ? readReply(sentence, question, found.length > 0, thread, setting)
        : undefined);
    if (response) found.unshift(response);
    if (found.length === 0) continue;

    thread.lastKept = found.at(-1)?.clause;
    cues = LASTING_CUES.filter((cue) => cues.includes(cue));
    bySentence.push(found);
  }
  return bySentence.flat();
}

function cuesIn(sentence: Token[]): Cue[] {
  const said = wording(sentence);
  return (Object.keys(CUES) as Cue[]).filter((cue) => CUES[cue].test(said));
}

/** Reads words that are no clause by themselves as a correction of the last thing kept. */
function readCorrection(
  { tokens }: Sentence,
  { lastKept }: Thread,
  { cues }: Setting,
): Assertion | undefined {
  const corrects = cues.has('correction') || BARE_CORRECTION.test(wording(tokens));
  if (!corrects || !lastKept || says(tokens.at(-1), '?')) return undefined;
  const clause = amend(lastKept, trimPunctuation(tokens));
  return clause && { clause, said: tokens, cues: new Set(['correction']) };
}

/** Reads a message's opening as the answer to a question. A bare "yes" adds nothing to a sentence that goes on to say more. */
function readReply(
  { tokens, utterances }: Sentence,
  question: Token[],
  saysMore: boolean,
  { referents }: Thread,
  setting: Setting,
): Assertion | undefined {
  const reply = shortReply(utterances[0]);
  if (!reply || (saysMore && reply.length === 0)) return undefined;
  const joined = joinReply(question, reply, tokens);
  const clause = joined && resolveReferences(joined, referents);
  if (!clause || !isWorthKeeping(clause, { ...setting, asking: false })) return undefined;
  return { clause, said: reply.length > 0 ? reply : tokens.slice(0, 1), cues: setting.cues };
}
