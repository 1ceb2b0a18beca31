import model from 'wink-eng-lite-web-model';
import winkNLP from 'wink-nlp';

interface Core {
  features: { lexeme: { hash: Record<string, number> }; posClusters: { list: Set<number>[] } };
  lexicon: Uint32Array;
  packing: { size: number; layout: { lexemeCID: [number, number, number] } };
  pos: { hash: Record<string, number> };
}

// winkNLP's API gives only one tag for a word. Its model's internal word list has every possible part of speech.
const core = (model.core as () => Core)();
const nlp = winkNLP({ ...model, core: () => core }, ['pos']);

function entryOf(word: string): number | undefined {
  const { hash } = core.features.lexeme;
  return Object.hasOwn(hash, word) ? hash[word] : undefined;
}

/** Whether a word is in the English word list. The lookup is case-sensitive. */
export function isKnown(word: string): boolean {
  return entryOf(word) !== undefined;
}

/** Whether a word can be this part of speech, regardless of context. */
export function canBe(word: string, part: 'NOUN' | 'VERB' | 'ADJ' | 'ADV'): boolean {
  const entry = entryOf(word);
  if (entry === undefined) return false;
  const [slot, mask, shift] = core.packing.layout.lexemeCID;
  const cluster = ((core.lexicon[entry * core.packing.size + slot] ?? 0) & mask) >>> shift;
  return core.features.posClusters.list[cluster]?.has(core.pos.hash[part] ?? -1) ?? false;
}

/**
 * The Universal Dependencies part-of-speech tag of each word. Pass only known words: winkNLP caches every new word for
 * the life of the process, which would leak memory.
 */
export function partsOfSpeech(words: string[]): string[] {
  const parts = nlp.readDoc(words.join(' ')).tokens().out(nlp.its.pos);
  if (parts.length === words.length) return parts;
  return words.map((word) => nlp.readDoc(word).tokens().out(nlp.its.pos)[0] ?? 'NOUN');
}
