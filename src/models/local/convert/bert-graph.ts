import type { Architecture } from './architectures.js';
import { quantizeMatrix, quantizeTable, type Tensors, type Weights } from './checkpoint.js';
import { DataType, OnnxGraph } from './onnx-graph.js';

/** Writes an encoder and its head with the runtime's fused, quantized operators. It takes one unpadded text a run. */
export function bertGraph(checkpoint: Tensors, architecture: Architecture): OnnxGraph {
  const { epsilon, heads, firstPosition } = architecture;
  const graph = new OnnxGraph();

  function floats(name: string): string {
    const { values, shape } = checkpoint.read(name);
    return graph.constant(values, shape);
  }

  function index(value: bigint, shape = [1]): string {
    return graph.constant(BigInt64Array.of(value), shape);
  }

  function embeddings(): string {
    const ids = graph.input('input_ids');
    // The vocabulary is most of a small model, so it is quantized too.
    const { values, shape, scales } = quantizeTable(checkpoint.read('embeddings.word_embeddings.weight'));
    const rows = graph.apply('Gather', [graph.constant(values, shape), ids]);
    const words = graph.apply('Mul', [
      graph.apply('Cast', [rows], { to: DataType.float32 }),
      graph.apply('Gather', [graph.constant(scales, [scales.length, 1]), ids]),
    ]);
    const length = graph.apply('Shape', [ids], { start: 1 });
    const positions = graph.apply('Slice', [positionTable(), index(0n), length]);

    let sum = graph.apply('Add', [words, positions]);
    const types = 'embeddings.token_type_embeddings.weight';
    if (checkpoint.has(types)) {
      // With one type of token, both texts of a pair get it, whatever the tokenizer says.
      const typed =
        checkpoint.read(types).shape[0] === 1
          ? floats(types)
          : graph.apply('Gather', [floats(types), graph.input('token_type_ids')]);
      sum = graph.apply('Add', [sum, typed]);
    }
    return graph.apply('LayerNormalization', [sum, ...normWeights('embeddings.LayerNorm')], { epsilon });
  }

  function positionTable(): string {
    const { values, shape } = checkpoint.read('embeddings.position_embeddings.weight');
    const [rows = 0, width = 0] = shape;
    return graph.constant(values.subarray(firstPosition * width), [rows - firstPosition, width]);
  }

  function normWeights(name: string): string[] {
    return [floats(`${name}.weight`), floats(`${name}.bias`)];
  }

  function addAndNormalize(name: string, input: string, skip: string): string {
    return graph.apply('com.microsoft:SkipLayerNormalization', [input, skip, ...normWeights(name)], {
      epsilon,
    });
  }

  function dense(name: string, input: string): string {
    const { values, shape, scales } = quantizeMatrix(checkpoint.read(`${name}.weight`));
    const weights = [graph.constant(values, shape), graph.constant(scales), '', floats(`${name}.bias`)];
    return graph.apply('com.microsoft:DynamicQuantizeMatMul', [input, ...weights]);
  }

  /** Heads are tiny and their outputs are the scores, so they keep full precision. */
  function preciseDense(name: string, input: string): string {
    const weights = graph.apply('Transpose', [floats(`${name}.weight`)]);
    return graph.apply('Add', [graph.apply('MatMul', [input, weights]), floats(`${name}.bias`)]);
  }

  function attention(layer: string, input: string): string {
    const stacked = (part: string): Weights =>
      stack(architecture.projections.map((name) => checkpoint.read(`${layer}.${name}.${part}`)));
    const matrix = quantizeMatrix(stacked('weight'));
    const { values, scale, zero } = graph.quantize(input);
    const weights = [graph.constant(matrix.values, matrix.shape), graph.constant(stacked('bias').values)];
    const inputs = [values, ...weights, scale, graph.constant(matrix.scales), '', zero];
    return graph.apply('com.microsoft:QAttention', inputs, { num_heads: heads });
  }

  function transformerLayer(layer: string, input: string): string {
    const attended = dense(`${layer}.${architecture.attentionOutput}`, attention(layer, input));
    const middle = addAndNormalize(`${layer}.${architecture.attentionNorm}`, attended, input);
    const expanded = graph.apply('com.microsoft:Gelu', [dense(`${layer}.${architecture.expand}`, middle)]);
    const contracted = dense(`${layer}.${architecture.contract}`, expanded);
    return addAndNormalize(`${layer}.${architecture.outputNorm}`, contracted, middle);
  }

  let states = embeddings();
  for (let layer = 0; layer < architecture.layers; layer++) {
    states = transformerLayer(`${architecture.layer}.${layer}`, states);
  }

  const adapterHeads = checkpoint.names.flatMap((name) => /^heads\.(\w+)\.weight$/.exec(name)?.[1] ?? []);
  if (adapterHeads.length > 0) {
    for (const head of adapterHeads) graph.output(head, preciseDense(`heads.${head}`, states));
  } else if (checkpoint.has('qa_outputs.weight')) {
    const logits = preciseDense('qa_outputs', states);
    graph.output('start_logits', graph.apply('Gather', [logits, index(0n, [])], { axis: 2 }));
    graph.output('end_logits', graph.apply('Gather', [logits, index(1n, [])], { axis: 2 }));
  } else if (checkpoint.has('classifier.weight') && checkpoint.has(`${architecture.pooler}.weight`)) {
    const first = graph.apply('Gather', [states, index(0n, [])], { axis: 1 });
    const pooled = graph.apply(architecture.poolerActivation, [preciseDense(architecture.pooler, first)]);
    graph.output('logits', preciseDense('classifier', pooled));
  } else {
    graph.output('last_hidden_state', states);
  }
  return graph;
}

function stack(parts: Weights[]): Weights {
  const [rows = 0, ...rest] = parts[0]?.shape ?? [];
  const values = new Float32Array(parts.reduce((sum, part) => sum + part.values.length, 0));
  for (const [position, part] of parts.entries()) values.set(part.values, position * part.values.length);
  return { values, shape: [rows * parts.length, ...rest] };
}
