import { quantizeMatrix, quantizeTable, type Tensors } from './checkpoint.js';
import { DataType, type OnnxGraph } from './onnx-graph.js';

/** Adds the parts that every encoder has to a graph, each from the tensors of that name. */
export class Layers {
  constructor(
    private readonly graph: OnnxGraph,
    private readonly tensors: Tensors,
    private readonly epsilon: number,
  ) {}

  floats(name: string): string {
    const { values, shape } = this.tensors.read(name);
    return this.graph.constant(values, shape);
  }

  /** The vocabulary is most of a small model, so it is quantized too. `pieces` keeps only its first rows. */
  wordEmbeddings(ids: string, pieces = Infinity): string {
    const { graph } = this;
    const table = this.tensors.read('embeddings.word_embeddings.weight');
    const [rows = 0, width = 0] = table.shape;
    const { values, shape, scales } = quantizeTable({ ...table, shape: [Math.min(rows, pieces), width] });
    const found = graph.apply('Gather', [graph.constant(values, shape), ids]);
    return graph.apply('Mul', [
      graph.apply('Cast', [found], { to: DataType.float32 }),
      graph.apply('Gather', [graph.constant(scales, [scales.length, 1]), ids]),
    ]);
  }

  normalize(name: string, input: string): string {
    return this.graph.apply('LayerNormalization', [input, ...this.#weightAndBias(name)], {
      epsilon: this.epsilon,
    });
  }

  dense(name: string, input: string): string {
    const { graph } = this;
    const { values, shape, scales } = quantizeMatrix(this.tensors.read(`${name}.weight`));
    const weights = [graph.constant(values, shape), graph.constant(scales), '', this.floats(`${name}.bias`)];
    return graph.apply('com.microsoft:DynamicQuantizeMatMul', [input, ...weights]);
  }

  /** Heads are tiny and their outputs are the scores, so they keep full precision. */
  head(name: string, input: string): string {
    const { graph } = this;
    const weights = graph.apply('Transpose', [this.floats(`${name}.weight`)]);
    return graph.apply('Add', [graph.apply('MatMul', [input, weights]), this.floats(`${name}.bias`)]);
  }

  /** The rest of a transformer layer, given its input and what its attention made of it. */
  afterAttention(layer: string, names: LayerNames, input: string, attended: string): string {
    const projected = this.dense(`${layer}.${names.attentionOutput}`, attended);
    const middle = this.#addAndNormalize(`${layer}.${names.attentionNorm}`, projected, input);
    const expanded = this.graph.apply('com.microsoft:Gelu', [this.dense(`${layer}.${names.expand}`, middle)]);
    const contracted = this.dense(`${layer}.${names.contract}`, expanded);
    return this.#addAndNormalize(`${layer}.${names.outputNorm}`, contracted, middle);
  }

  #addAndNormalize(name: string, input: string, skip: string): string {
    const inputs = [input, skip, ...this.#weightAndBias(name)];
    return this.graph.apply('com.microsoft:SkipLayerNormalization', inputs, { epsilon: this.epsilon });
  }

  #weightAndBias(name: string): string[] {
    return [this.floats(`${name}.weight`), this.floats(`${name}.bias`)];
  }
}

type LayerNames = Record<'attentionOutput' | 'attentionNorm' | 'expand' | 'contract' | 'outputNorm', string>;
