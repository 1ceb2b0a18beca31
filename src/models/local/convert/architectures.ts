import { SedimentError } from '../../../memory/errors.js';

/** The parts of config.json that shape the graph, under the names of each family. */
export interface ModelConfig {
  model_type?: string;
  num_hidden_layers?: number;
  n_layers?: number;
  num_attention_heads?: number;
  n_heads?: number;
  hidden_act?: string;
  activation?: string;
  layer_norm_eps?: number;
  position_embedding_type?: string;
}

/** What a family calls its tensors, and the row of its position table that the first token takes. */
export const BERT = {
  firstPosition: 0,
  layer: 'encoder.layer',
  projections: ['attention.self.query', 'attention.self.key', 'attention.self.value'],
  attentionOutput: 'attention.output.dense',
  attentionNorm: 'attention.output.LayerNorm',
  expand: 'intermediate.dense',
  contract: 'output.dense',
  outputNorm: 'output.LayerNorm',
  pooler: 'pooler.dense',
  poolerActivation: 'Tanh',
};

const FAMILIES: Record<string, typeof BERT> = {
  bert: BERT,
  roberta: { ...BERT, firstPosition: 2 },
  distilbert: {
    ...BERT,
    layer: 'transformer.layer',
    projections: ['attention.q_lin', 'attention.k_lin', 'attention.v_lin'],
    attentionOutput: 'attention.out_lin',
    attentionNorm: 'sa_layer_norm',
    expand: 'ffn.lin1',
    contract: 'ffn.lin2',
    outputNorm: 'output_layer_norm',
    pooler: 'pre_classifier',
    poolerActivation: 'Relu',
  },
};

export type Architecture = typeof BERT & { layers: number; heads: number; epsilon: number };

export function architectureOf(name: string, config: ModelConfig): Architecture {
  function unsupported(what: string): SedimentError {
    return new SedimentError(
      'invalid_input',
      `The model "${name}" ${what}. Only BERT, DistilBERT and RoBERTa checkpoints can be converted; others need an ONNX file.`,
    );
  }
  const { model_type: type = '', position_embedding_type: positions = 'absolute' } = config;
  const activation = config.hidden_act ?? config.activation ?? 'gelu';
  const layers = config.num_hidden_layers ?? config.n_layers;
  const heads = config.num_attention_heads ?? config.n_heads;
  const family = Object.hasOwn(FAMILIES, type) ? FAMILIES[type] : undefined;
  if (!family) throw unsupported(`is of type "${type}"`);
  if (activation !== 'gelu') throw unsupported(`uses the activation "${activation}"`);
  if (positions !== 'absolute') throw unsupported(`uses "${positions}" positions`);
  if (!layers || !heads) throw unsupported('does not state its layers and heads in config.json');
  return { ...family, layers, heads, epsilon: config.layer_norm_eps || 1e-12 };
}
