import { SedimentError } from '../../../memory/errors.js';
import type { Role } from '../catalog.js';
import type { ExitGate } from '../exit-gate.js';
import type { ModelFiles } from '../files/model-source.js';
import { type ModelSettings, readModelJson, readModelSettings } from './model-settings.js';
import { loadRuntime, type Runtime } from './runtime.js';
import { createTokenizer, type Sequence, type Tokenizer } from './tokenizer.js';

/** The outputs that each role reads, named as in models exported from transformers. */
const OUTPUTS = {
  embedder: ['last_hidden_state'],
  reader: ['start_logits', 'end_logits'],
  reranker: ['logits'],
  selector: ['inside'],
  comparer: ['relation'],
} as const satisfies Record<Role, string[]>;

export interface LoadedModel extends ModelSettings {
  name: string;
  runtime: Runtime['kind'];
  tokenizer: Tokenizer;
  outputs: readonly string[];
  run(sequence: Sequence): Promise<(output: string) => Float32Array>;
  release(): Promise<void>;
}

export async function loadModel(files: ModelFiles, gate: ExitGate): Promise<LoadedModel> {
  const { kind, Tensor, open } = await gate.pass(loadRuntime);
  const session = await gate.pass(() => open(files.graph));
  return {
    ...readModelSettings(files),
    name: files.name,
    runtime: kind,
    tokenizer: createTokenizer(readModelJson(files.folder, 'tokenizer.json')),
    outputs: session.outputNames,
    async run({ ids, types }) {
      const inputs: Record<string, number[]> = { input_ids: ids, token_type_ids: types };
      const feeds = session.inputNames.map((name) => {
        // The only other input is the attention mask, and an unpadded text is all ones.
        const values = inputs[name] ?? ids.map(() => 1);
        return [name, new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length])];
      });
      const results = await gate.pass(() => session.run(Object.fromEntries(feeds)));
      return (output) => results[output]?.data as Float32Array;
    },
    release: () => gate.pass(() => session.release()),
  };
}

export function requireRole({ name, outputs }: LoadedModel, role: Role): void {
  const missing = OUTPUTS[role].find((output) => !outputs.includes(output));
  if (!missing) return;
  throw new SedimentError(
    'invalid_input',
    `The model "${name}" can't be the ${role}: it gives ${outputs.join(' and ')}, not ${missing}.`,
  );
}
