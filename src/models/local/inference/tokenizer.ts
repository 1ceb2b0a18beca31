import { Tokenizer as HubTokenizer } from '@huggingface/tokenizers';
import { TAGGER_BASE } from '../catalog.js';

/** A model's input: one or two runs of pieces, framed by special tokens. */
export interface Sequence {
  ids: number[];
  /** 0 for the first text, 1 for the second. */
  types: number[];
  /** Where the last text's pieces begin. */
  offset: number;
}

export interface Tokenizer {
  /** The first `limit` pieces of a text. */
  split(text: string, limit: number): string[];
  frame(first: string[], second?: string[]): Sequence;
  /** How many special tokens `frame` adds to a pair. */
  readonly overhead: number;
}

/** Far above the average, so that cutting a huge text before it is tokenized loses nothing that would fit. */
const MAX_CHARACTERS_PER_PIECE = 24;
const MARKER = '\0';

/** What tokenizer.json holds. */
export interface TokenizerDefinition {
  added_tokens?: { special?: boolean }[];
  model?: { vocab: unknown[] };
  normalizer?: object;
  pre_tokenizer?: object;
}

/**
 * The base's tokenizer as the adapters were trained with it. It is handed one word at a time, with the space or line
 * break before it, so it must neither strip that nor add one.
 */
export function asTrained({ model, ...definition }: TokenizerDefinition): TokenizerDefinition {
  return {
    ...definition,
    model: model && { ...model, vocab: model.vocab.slice(0, TAGGER_BASE.vocabulary) },
    normalizer: { type: 'Replace', pattern: { String: '\n' }, content: '¶ ' },
    pre_tokenizer: { type: 'Metaspace', replacement: '▁', prepend_scheme: 'never' },
  };
}

export function createTokenizer(definition: TokenizerDefinition): Tokenizer {
  // Without its special tokens, the tokenizer reads a "[SEP]" that a user typed as text.
  const added_tokens = definition.added_tokens?.filter((token) => !token.special) ?? [];
  const tokenizer = new HubTokenizer({ ...definition, added_tokens }, {});
  const unknown = tokenizer.model?.unk_token_id ?? 0;

  function wrap(first: string[], second?: string[]): { tokens: string[]; token_type_ids?: number[] } {
    return (
      tokenizer.post_processor?.post_process(first, second, true) ?? { tokens: [...first, ...(second ?? [])] }
    );
  }
  const single = wrap([MARKER]).tokens;
  const pair = wrap([MARKER], [MARKER]).tokens;

  return {
    overhead: pair.length - 2,
    split: (text, limit) =>
      tokenizer.tokenize(text.slice(0, limit * MAX_CHARACTERS_PER_PIECE).toWellFormed()).slice(0, limit),
    frame(first, second) {
      const { tokens, token_type_ids } = wrap(first, second);
      return {
        ids: tokens.map((token) => tokenizer.token_to_id(token) ?? unknown),
        types: token_type_ids ?? tokens.map(() => 0),
        offset: second ? pair.lastIndexOf(MARKER) - 1 + first.length : single.indexOf(MARKER),
      };
    },
  };
}
