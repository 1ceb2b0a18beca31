import model from 'wink-eng-lite-web-model';
import winkNLP from 'wink-nlp';

interface Core {
  features: { lexeme: { hash: Record<string, number> }; posClusters: { list: Set<number>[] } };
  lexicon: Uint32Array;
  packing: { size: number; layout: { lexemeCID: [number, number, number] } };
  pos: { hash: Record<string, number> };
}

// The model's word list knows every part of speech that a word can take, which the tagger doesn't tell.
const core = (model.core as () => Core)();
const nlp = winkNLP({ ...model, core: () => core }, ['pos']);

function entryOf(word: string): number | undefined {
  const { hash } = core.features.lexeme;
  return Object.hasOwn(hash, word) ? hash[word] : undefined;
}

/** Whether a word, in this case, is in the English word list. */
export function isKnown(word: string): boolean {
  return entryOf(word) !== undefined;
}

/** Whether the word list knows the word as this part of speech, in any sentence. */
export function canBe(word: string, part: 'NOUN' | 'VERB' | 'ADJ' | 'ADV'): boolean {
  const entry = entryOf(word);
  if (entry === undefined) return false;
  const [slot, mask, shift] = core.packing.layout.lexemeCID;
  const cluster = ((core.lexicon[entry * core.packing.size + slot] ?? 0) & mask) >>> shift;
  return core.features.posClusters.list[cluster]?.has(core.pos.hash[part] ?? -1) ?? false;
}

/**
 * The universal part-of-speech tag of each word. Pass only known words: the tagger remembers
 * every new one for the life of the process.
 */
export function partsOfSpeech(words: string[]): string[] {
  const parts = nlp.readDoc(words.join(' ')).tokens().out(nlp.its.pos);
  if (parts.length === words.length) return parts;
  return words.map((word) => nlp.readDoc(word).tokens().out(nlp.its.pos)[0] ?? 'NOUN');
}
