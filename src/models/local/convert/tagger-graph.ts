import { TAGGER_BASE } from '../catalog.js';
import { BERT } from './architectures.js';
import { type Checkpoint, type Tensors, withAdapter } from './checkpoint.js';
import { Layers } from './layers.js';
import { OnnxGraph } from './onnx-graph.js';

const [LAYERS, HEADS, WIDTH, EPSILON] = [12, 6, 384, 1e-7];
/** The comparer's adapter adds these rows, to show it which words both texts have. */
const MARKS = 'embeddings.token_type_embeddings.weight';

/**
 * Writes the DeBERTa base with an adapter merged in, and an output for each of the adapter's heads. It computes what
 * training/sediment_training/encoder.py does, for one unpadded text a run.
 */
export function taggerGraph(base: Tensors, adapter: Checkpoint): OnnxGraph {
  const { vocabulary, reach } = TAGGER_BASE;
  const graph = new OnnxGraph();
  const trained = new Layers(graph, withAdapter(base, adapter), EPSILON);
  const frozen = new Layers(graph, base, EPSILON);
  const ids = graph.input('input_ids');

  /** For each head and each two tokens, the row of `positions` that stands for the distance between them. */
  function distanceRows(): string {
    const length = graph.apply('Squeeze', [graph.apply('Shape', [ids], { start: 1 })]);
    const places = graph.apply('Range', [graph.integers(0), length, graph.integers(1)]);
    const gaps = graph.apply('Sub', [graph.apply('Unsqueeze', [places, graph.integers([1])]), places]);
    const clipped = graph.apply('Clip', [gaps, graph.integers(-reach), graph.integers(reach)]);
    const rows = graph.apply('Add', [clipped, graph.integers(reach)]);
    return graph.apply('Expand', [rows, graph.integers([HEADS, 1, 1])]);
  }

  function positionTable(): string {
    const { values } = base.read('encoder.rel_embeddings.weight');
    const middle = values.length / 2;
    const rows = values.subarray(middle - reach * WIDTH, middle + (reach + 1) * WIDTH);
    return frozen.normalize('encoder.LayerNorm', graph.constant(rows, [2 * reach + 1, WIDTH]));
  }

  const [distances, positions] = [distanceRows(), positionTable()];
  const scale = graph.constant(Float32Array.of(((3 * WIDTH) / HEADS) ** -0.5));

  /** Disentangled attention: content to content, content to position, and position to content. */
  function attention(layer: string, input: string): string {
    const project = (layers: Layers, from: string, name: string): string => {
      const projected = layers.dense(`${layer}.attention.self.${name}_proj`, from);
      const byHead = graph.apply('Reshape', [projected, graph.integers([-1, HEADS, WIDTH / HEADS])]);
      return graph.apply('Transpose', [byHead], { perm: name === 'key' ? [1, 2, 0] : [1, 0, 2] });
    };
    const byDistance = (queries: string, keys: string, axis: number): string =>
      graph.apply('GatherElements', [graph.apply('MatMul', [queries, keys]), distances], { axis });

    const [queries, keys] = [project(trained, input, 'query'), project(trained, input, 'key')];
    // The positions' projections are constant, so the runtime works them out once, as it loads.
    const scores = graph.apply('Sum', [
      graph.apply('MatMul', [queries, keys]),
      byDistance(queries, project(frozen, positions, 'key'), 2),
      byDistance(project(frozen, positions, 'query'), keys, 1),
    ]);
    const weights = graph.apply('Softmax', [graph.apply('Mul', [scores, scale])]);
    const attended = graph.apply('MatMul', [weights, project(trained, input, 'value')]);
    const byToken = graph.apply('Transpose', [attended], { perm: [1, 0, 2] });
    return graph.apply('Reshape', [byToken, graph.integers([1, -1, WIDTH])]);
  }

  let states = trained.wordEmbeddings(ids, vocabulary);
  if (adapter.has(MARKS)) {
    const marks = graph.apply('Gather', [trained.floats(MARKS), graph.input('token_type_ids')]);
    states = graph.apply('Add', [states, marks]);
  }
  states = trained.normalize('embeddings.LayerNorm', states);
  for (let index = 0; index < LAYERS; index++) {
    const layer = `${BERT.layer}.${index}`;
    states = trained.afterAttention(layer, BERT, states, attention(layer, states));
  }
  for (const head of adapter.names.flatMap((name) => /^heads\.(\w+)\.weight$/.exec(name)?.[1] ?? []))
    graph.output(head, trained.head(`heads.${head}`, states));
  return graph;
}
