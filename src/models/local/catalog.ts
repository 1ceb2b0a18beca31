import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export type ModelRole = 'embedder' | 'reader' | 'reranker' | TrainedRole;

/** The roles that are filled by an adapter of ours on a base from the hub. */
export type TrainedRole = 'selector' | 'comparer';

export interface HubFile {
  path: string;
  /** SHA-256 of the content, or the SHA-1 that git gives it. */
  checksum?: string;
  /** Bytes that are never read, from `start` up to `end`. The download and the checksum leave them out. */
  unused?: { start: number; end: number };
}

/** One revision of a model on the hub, and the files of it that we need. */
export interface Release {
  revision: string;
  files: HubFile[];
  /** Tokens that the model was trained to read, where its files don't say. */
  maxTokens?: number;
  /** An embedder's baseline, noted here to spare each start from measuring it. */
  baseline?: number;
}

/** The base that both adapters were trained on, and how much of it they use. */
export const TAGGER_BASE = {
  name: 'MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33',
  /** Its commonest pieces. The rarer half would add 49 MB to the download, and about 65 MB to each thread. */
  vocabulary: 64_000,
  /** Tokens that are further apart than this count as this far apart. */
  reach: 64,
} as const;

export const defaultModels = {
  embedder: 'Xenova/all-MiniLM-L6-v2',
  reader: 'deepset/tinyroberta-squad2',
  reranker: 'cross-encoder/ms-marco-MiniLM-L6-v2',
  selector: TAGGER_BASE.name,
  comparer: TAGGER_BASE.name,
} as const satisfies Record<ModelRole, string>;

export function isTrained(role: ModelRole | undefined): role is TrainedRole {
  return role === 'selector' || role === 'comparer';
}

function release(
  revision: string,
  checksums: Record<string, string>,
  traits?: Pick<Release, 'maxTokens' | 'baseline'>,
): Release {
  const files = Object.entries(checksums).map(([path, checksum]) => ({ path, checksum }));
  return { revision, files, ...traits };
}

/** The models that we test. Any other is pinned at the revision that its first download finds. */
export const pinnedReleases: ReadonlyMap<string, Release> = new Map(
  Object.entries({
    [defaultModels.embedder]: release(
      '751bff37182d3f1213fa05d7196b954e230abad9',
      {
        'config.json': '7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7',
        'tokenizer.json': 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
        'onnx/model_quantized.onnx': 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
      },
      { maxTokens: 256, baseline: 0.04 },
    ),
    [TAGGER_BASE.name]: {
      revision: '262ae02f29173eec1c250f90804dc7edc677dcff',
      files: [
        { path: 'config.json', checksum: 'dc6de98193d85d4c45f96724e6dd3672b897af3f1592e02625b9a71be795887b' },
        {
          path: 'tokenizer.json',
          checksum: '05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202',
        },
        {
          path: 'model.safetensors',
          checksum: '8b41c12f7cac579a50107e3d1b8527192c8d5d965b0d1bb947d13c69bbc33d5b',
          // The word embeddings past `TAGGER_BASE.vocabulary`.
          unused: { start: 49_179_596, end: 98_408_396 },
        },
      ],
      maxTokens: 384,
    },
    [defaultModels.reader]: release(
      '12b287c9df677e28b07f0a023850dba68c997dbf',
      {
        'config.json': '7ce4cd7a367750fda5a31ac623632463a07f853fc65b1079c27ff4e8bb52ad67',
        'tokenizer.json': '33465117406b9007673e8ba283f7f1383d9b5094df947481af60eec94ed7d7bd',
        'model.safetensors': '39955cbf5f636762a2ef642b718c8c6e172d153c94a13de40b37efd00822cd80',
      },
      { maxTokens: 384 },
    ),
    [defaultModels.reranker]: release('233902d25c440f23af6f7d6e94d2946bac0bee0a', {
      'config.json': '380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc',
      'tokenizer.json': 'd241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66',
      'model.safetensors': '821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae',
    }),
    'intfloat/e5-small-v2': release('ffb93f3bd4047442299a41ebb6fa998a38507c52', {
      'config.json': '5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f',
      'tokenizer.json': 'd241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66',
      'model.safetensors': '45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1',
    }),
    'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2': release(
      'e8f8c211226b894fcb81acc59f3b34ba3efd5f42',
      {
        'config.json': '6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e',
        'tokenizer.json': '2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8',
        'model.safetensors': 'eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b',
      },
      { maxTokens: 256 },
    ),
  }),
);

export const CHECKPOINT = 'model.safetensors';

/** Where a model keeps its weights, in order of preference. */
export const WEIGHT_FILES = [
  'onnx/model_quantized.onnx',
  'model_quantized.onnx',
  CHECKPOINT,
  'onnx/model.onnx',
  'model.onnx',
];

export const REQUIRED_FILES = ['config.json', 'tokenizer.json'];

/** How sentence-transformers says that an embedder is to be used. */
export const USAGE_FILES = {
  pooling: '1_Pooling/config.json',
  length: 'sentence_bert_config.json',
  prompts: 'config_sentence_transformers.json',
} as const;

/** Raised whenever the converter's output changes, so that graphs and vectors are made again. */
export const CONVERSION = 'q1';

/** The folder that holds downloaded and converted models. */
export function modelCache(): string {
  const { SEDIMENT_CACHE } = process.env;
  return join(SEDIMENT_CACHE ? resolve(SEDIMENT_CACHE) : join(userCache(), 'sediment'), 'models');
}

function userCache(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (XDG_CACHE_HOME) return XDG_CACHE_HOME;
  if (process.platform === 'win32' && LOCALAPPDATA) return LOCALAPPDATA;
  return join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}
