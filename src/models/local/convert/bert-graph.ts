import type { Architecture } from './architectures.js';
import { quantizeMatrix, type Tensors, type Weights } from './checkpoint.js';
import { Layers } from './layers.js';
import { OnnxGraph } from './onnx-graph.js';

/** Writes an encoder and its head with the runtime's fused, quantized operators. It takes one unpadded text a run. */
export function bertGraph(checkpoint: Tensors, architecture: Architecture): OnnxGraph {
  const { epsilon, heads, firstPosition } = architecture;
  const graph = new OnnxGraph();
  const layers = new Layers(graph, checkpoint, epsilon);

  function embeddings(): string {
    const ids = graph.input('input_ids');
    const length = graph.apply('Shape', [ids], { start: 1 });
    const positions = graph.apply('Slice', [positionTable(), graph.integers([0]), length]);

    let sum = graph.apply('Add', [layers.wordEmbeddings(ids), positions]);
    const types = 'embeddings.token_type_embeddings.weight';
    if (checkpoint.has(types)) {
      // With one type of token, both texts of a pair get it, whatever the tokenizer says.
      const typed =
        checkpoint.read(types).shape[0] === 1
          ? layers.floats(types)
          : graph.apply('Gather', [layers.floats(types), graph.input('token_type_ids')]);
      sum = graph.apply('Add', [sum, typed]);
    }
    return layers.normalize('embeddings.LayerNorm', sum);
  }

  function positionTable(): string {
    const { values, shape } = checkpoint.read('embeddings.position_embeddings.weight');
    const [rows = 0, width = 0] = shape;
    return graph.constant(values.subarray(firstPosition * width), [rows - firstPosition, width]);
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

  let states = embeddings();
  for (let index = 0; index < architecture.layers; index++) {
    const layer = `${architecture.layer}.${index}`;
    states = layers.afterAttention(layer, architecture, states, attention(layer, states));
  }

  if (checkpoint.has('qa_outputs.weight')) {
    const logits = layers.head('qa_outputs', states);
    graph.output('start_logits', graph.apply('Gather', [logits, graph.integers(0)], { axis: 2 }));
    graph.output('end_logits', graph.apply('Gather', [logits, graph.integers(1)], { axis: 2 }));
  } else if (checkpoint.has('classifier.weight') && checkpoint.has(`${architecture.pooler}.weight`)) {
    const first = graph.apply('Gather', [states, graph.integers(0)], { axis: 1 });
    const pooled = graph.apply(architecture.poolerActivation, [layers.head(architecture.pooler, first)]);
    graph.output('logits', layers.head('classifier', pooled));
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
