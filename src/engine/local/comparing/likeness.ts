import type { LocalTools } from '../local-operation.js';

/** Whether two short phrases mean much the same. */
export type Alike = (a: string, b: string) => Promise<boolean>;

/**
 * "Dentist" and "teeth", or "mortgage" and "home loan", are this close. Things that merely belong together, such as
 * "lunch" and "dinner", come near it, so it is no lower.
 */
const ALIKE = 0.66;

/** Asks the embedder whether two phrases mean much the same. Without one, none do. */
export function likeness({ encoders, signal }: LocalTools): Alike {
  return async (...phrases) => {
    const { model } = await encoders.embedder({ signal });
    if (!model) return false;
    const [a, b] = await model.embed(phrases, 'document', { signal });
    const cosine = a?.vector.reduce((sum, value, index) => sum + value * (b?.vector[index] ?? 0), 0) ?? 0;
    const { baseline = 0 } = model;
    return (cosine - baseline) / (1 - baseline) >= ALIKE;
  };
}
