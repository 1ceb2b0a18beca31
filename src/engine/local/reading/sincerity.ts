import { anySays, is, isNominal, type Token, takeUntil, wording } from '../../../english/token.js';
import { DISOWNING, INVENTING, JOKING, ROLE_PLAY, SARCASM } from '../../../english/vocabulary/discourse.js';
import { trimFillers } from './splitting/fillers.js';

/** How a sentence is meant. After `inventing`, nothing in the message is meant; `recanting` takes back the sentence before. */
type Stance = 'sincere' | 'insincere' | 'inventing' | 'recanting';

/** An emoji that follows a sentence is within this many characters of its end. */
const EMOJI_REACH = 3;

/** Follows a conversation in and out of role-play, and tells which sentences are meant. */
export class Sincerity {
  private inFiction = false;

  constructor(private readonly amongPeople: boolean) {}

  /** `text` is the whole message that the sentence is from. */
  stanceOf(sentence: Token[], text: string): Stance {
    const said = wording(sentence);
    if (ROLE_PLAY.end.test(said)) this.inFiction = false;
    else if (!this.amongPeople && ROLE_PLAY.start.test(said)) this.inFiction = true;

    if (this.inFiction) return 'insincere';
    if (INVENTING.test(said)) return 'inventing';
    if (isSarcastic(sentence, text) || DISOWNING.test(said)) return 'insincere';
    if (!JOKING.test(said)) return 'sincere';
    return holdsTheJoke(sentence) ? 'insincere' : 'recanting';
  }
}

function isSarcastic(sentence: Token[], text: string): boolean {
  const written = text.slice(sentence[0]?.place?.start, (sentence.at(-1)?.place?.end ?? 0) + EMOJI_REACH);
  return anySays(sentence, 'love adore favourite favorite best great') && SARCASM.test(written);
}

/** In "I'm 90, just kidding" the joke is the sentence itself. "Haha, I'm just kidding" is about the one before. */
function holdsTheJoke(sentence: Token[]): boolean {
  const before = takeUntil(sentence, (_, index) => JOKING.test(wording(sentence.slice(0, index + 1))));
  return trimFillers(before).tokens.some((token) => isNominal(token) || is(token, 'VERB', 'ADJ', 'DATE'));
}
