/** An encoded message, kept in pieces so that large tensors are never copied. */
export type Encoded = Uint8Array[];

const VARINT = 0;
const LENGTH_DELIMITED = 2;
const FIXED_32 = 5;

export function integer(field: number, value: number): Encoded {
  return [varint(field * 8 + VARINT), varint(value)];
}

export function float(field: number, value: number): Encoded {
  return [varint(field * 8 + FIXED_32), new Uint8Array(Float32Array.of(value).buffer)];
}

export function text(field: number, value: string): Encoded {
  return nested(field, [Buffer.from(value)]);
}

export function nested(field: number, ...parts: Encoded[]): Encoded {
  const pieces = parts.flat();
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  return [varint(field * 8 + LENGTH_DELIMITED), varint(length), ...pieces];
}

function varint(value: number): Uint8Array {
  const bytes: number[] = [];
  let rest = value;
  for (; rest >= 128; rest = Math.floor(rest / 128)) bytes.push((rest % 128) + 128);
  return Uint8Array.of(...bytes, rest);
}
