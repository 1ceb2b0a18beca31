/** The field numbers of onnx.proto that we write. */
const MODEL = { irVersion: 1, graph: 7, opsetImport: 8 };
const OPSET = { domain: 1, version: 2 };
const GRAPH = { node: 1, name: 2, initializer: 5, input: 11, output: 12 };
const NODE = { input: 1, output: 2, opType: 4, attribute: 5, domain: 7 };
const ATTRIBUTE = { name: 1, float: 2, integer: 3, integers: 8, type: 20 };
const TENSOR = { dims: 1, dataType: 2, name: 8, rawData: 9 };
const VALUE = { name: 1, type: 2, tensorType: 1, elementType: 1, shape: 2, dimension: 1, dimensionName: 2 };

const IR_VERSION = 8;
const OPSETS = { '': 17, 'com.microsoft': 1 };
const ATTRIBUTE_TYPES = { float: 1, integer: 2, integers: 7 };

export const DataType = { float32: 1, int8: 3, int64: 7 } as const;

type Attributes = Record<string, number | number[]>;

/** Collects the nodes and weights of an ONNX model. Values are known by the names that its methods return. */
export class OnnxGraph {
  readonly #parts: Encoded[] = [text(GRAPH.name, 'encoder')];
  #names = 0;

  /** An input with one integer for each token. */
  input(name: string): string {
    const dimensions = ['batch', 'tokens'].map((size) =>
      nested(VALUE.dimension, text(VALUE.dimensionName, size)),
    );
    this.#declare(
      GRAPH.input,
      name,
      integer(VALUE.elementType, DataType.int64),
      nested(VALUE.shape, ...dimensions),
    );
    return name;
  }

  output(name: string, value: string): void {
    this.#node('Identity', [value], [name], {});
    this.#declare(GRAPH.output, name, integer(VALUE.elementType, DataType.float32));
  }

  constant(values: Float32Array | Int8Array | BigInt64Array, shape = [values.length]): string {
    const name = this.#newName();
    const type = values instanceof Float32Array ? 'float32' : values instanceof Int8Array ? 'int8' : 'int64';
    this.#parts.push(
      nested(
        GRAPH.initializer,
        ...shape.map((size) => integer(TENSOR.dims, size)),
        integer(TENSOR.dataType, DataType[type]),
        text(TENSOR.name, name),
        nested(TENSOR.rawData, [new Uint8Array(values.buffer, values.byteOffset, values.byteLength)]),
      ),
    );
    return name;
  }

  /** A constant that is one integer, or a list of them. */
  integers(values: number | number[]): string {
    const shape = Array.isArray(values) ? [values.length] : [];
    return this.constant(BigInt64Array.from([values].flat(), BigInt), shape);
  }

  /** Applies an operator, such as `Add` or `com.microsoft:Gelu`. An empty name skips an optional input. */
  apply(operator: string, inputs: string[], attributes: Attributes = {}): string {
    const output = this.#newName();
    this.#node(operator, inputs, [output], attributes);
    return output;
  }

  quantize(input: string): { values: string; scale: string; zero: string } {
    const outputs = { values: this.#newName(), scale: this.#newName(), zero: this.#newName() };
    this.#node('DynamicQuantizeLinear', [input], Object.values(outputs), {});
    return outputs;
  }

  encode(): Encoded {
    return [
      integer(MODEL.irVersion, IR_VERSION),
      ...Object.entries(OPSETS).map(([domain, version]) =>
        nested(MODEL.opsetImport, text(OPSET.domain, domain), integer(OPSET.version, version)),
      ),
      nested(MODEL.graph, ...this.#parts),
    ].flat();
  }

  #node(operator: string, inputs: string[], outputs: string[], attributes: Attributes): void {
    const [type = operator, domain = ''] = operator.split(':').reverse();
    this.#parts.push(
      nested(
        GRAPH.node,
        ...inputs.map((name) => text(NODE.input, name)),
        ...outputs.map((name) => text(NODE.output, name)),
        text(NODE.opType, type),
        text(NODE.domain, domain),
        ...Object.entries(attributes).map(([name, value]) => attribute(name, value)),
      ),
    );
  }

  #declare(field: number, name: string, ...type: Encoded[]): void {
    this.#parts.push(
      nested(field, text(VALUE.name, name), nested(VALUE.type, nested(VALUE.tensorType, ...type))),
    );
  }

  #newName(): string {
    return `v${this.#names++}`;
  }
}

function attribute(name: string, value: number | number[]): Encoded {
  const type = Array.isArray(value) ? 'integers' : Number.isInteger(value) ? 'integer' : 'float';
  return nested(
    NODE.attribute,
    text(ATTRIBUTE.name, name),
    ...[value].flat().map((one) => (type === 'float' ? float : integer)(ATTRIBUTE[type], one)),
    integer(ATTRIBUTE.type, ATTRIBUTE_TYPES[type]),
  );
}

/** An encoded message, kept in pieces so that large tensors are never copied. */
export type Encoded = Uint8Array[];

const VARINT = 0;
const LENGTH_DELIMITED = 2;
const FIXED_32 = 5;

function integer(field: number, value: number): Encoded {
  return [varint(field * 8 + VARINT), varint(value)];
}

function float(field: number, value: number): Encoded {
  return [varint(field * 8 + FIXED_32), new Uint8Array(Float32Array.of(value).buffer)];
}

export function text(field: number, value: string): Encoded {
  return nested(field, [Buffer.from(value)]);
}

function nested(field: number, ...parts: Encoded[]): Encoded {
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
