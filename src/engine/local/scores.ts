/** Arithmetic on a model's rows of logits. */

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

export function softmax(logits: ArrayLike<number>): number[] {
  const highest = Math.max(...Array.from(logits));
  const weights = Array.from(logits, (logit) => Math.exp(logit - highest));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}

export function argmax(values: ArrayLike<number> = []): number {
  const all = Array.from(values);
  return all.indexOf(Math.max(...all));
}

export function meanRow(rows: Float32Array[] = []): number[] {
  return Array.from(
    rows[0] ?? [],
    (_, column) => rows.reduce((sum, row) => sum + (row[column] ?? 0), 0) / rows.length,
  );
}
