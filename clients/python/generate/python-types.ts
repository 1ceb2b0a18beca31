import type { z } from 'zod';

export type Schema = z.core.JSONSchema.JSONSchema;

/** What is sent is typed loosely, so that any sequence or mapping will do. */
type Direction = 'sent' | 'received';

const KEYWORDS = new Set('and as class for from global if import in is not or pass return with'.split(' '));
const SCALARS: Record<string, string> = {
  string: 'str',
  integer: 'int',
  number: 'float',
  boolean: 'bool',
  null: 'None',
};

/** A type is named for the place where it first appears. These deserve better. */
const RENAMED: Record<string, string> = {
  CandidateDraftMentionType: 'EntityType',
  MemoryDerivedFrom: 'ChangeRef',
  MessagesWhereValue: 'Condition',
  DecideDecision2: 'CloseDecision',
  ApplyDecideDecision: 'ApplyDecision',
  RereadDecideDecision: 'RereadDecision',
  ProfileFieldsValue: 'ProfileField',
};

/** More values than this get a name, and more forms of object are left untyped, since nobody could narrow them. */
const MOST_INLINE = 4;

export const pascalCase = (name: string): string =>
  name.replace(/(?:^|_)(\w)/g, (_, first) => first.toUpperCase());

export function snakeCase(name: string): string {
  const snake = name.replace(/[A-Z]/g, '_$&').toLowerCase();
  return KEYWORDS.has(snake) ? `${snake}_` : snake;
}

const singular = (name: string): string =>
  name.replace(/ies$/, 'y').replace(/(?<=us|ch|ho)es$|(?<![siu])s$/, '');

export function docstring(text: string, indent: string): string {
  const escaped = text.replaceAll('\\', '\\\\').replace(/"$/, '" ');
  const lines = `"""${escaped}${text.includes('\n') ? '\n' : ''}"""`.split('\n');
  return lines.map((line) => line && indent + line).join('\n');
}

/** Turns JSON Schemas into Python's types, and gathers the definitions that those need, each before its first use. */
export class PythonTypes {
  readonly definitions = new Map<string, string>();
  readonly #nameOfShape = new Map<string, string>();

  constructor(private readonly components: Record<string, Schema>) {}

  /** `name` is for a definition that the schema needs, unless one of the same shape has been made. */
  of(schema: Schema, name: string, direction: Direction = 'received', field = name): string {
    if (schema.$ref) return this.component(schema.$ref.split('/').at(-1) as string);
    const { type } = schema;
    const forms = Array.isArray(type)
      ? type.map((type) => ({ ...schema, type }))
      : (schema.anyOf ?? schema.oneOf);
    if (forms) return this.#union(forms, name, direction, field);
    const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
    if (values) {
      const literal = `Literal[${values.map((value) => (value === true ? 'True' : JSON.stringify(value))).join(', ')}]`;
      if (values.length <= MOST_INLINE) return literal;
      const short = pascalCase(singular(field));
      const isFree =
        !this.definitions.has(short) && !(short in this.components) && !/^(Type|Status|Action)$/.test(short);
      return this.#define(isFree ? short : name, literal, (alias) => `${alias} = ${literal}`);
    }
    if (schema.type === 'array') {
      const item = this.of(schema.items as Schema, singular(name), direction, field);
      return `${direction === 'sent' ? 'Sequence' : 'list'}[${item}]`;
    }
    if (schema.type === 'object') return this.#object(schema, name, direction);
    if (schema.format === 'iso-8601' && direction === 'sent') return 'str | date';
    const scalar = type === undefined ? 'Any' : SCALARS[String(type)];
    if (!scalar) throw new Error(`${name} has the unknown type ${type}.`);
    return scalar;
  }

  component(name: string, direction: Direction = 'received'): string {
    if (this.definitions.has(name)) return name;
    const type = this.of(this.components[name] as Schema, name, direction);
    if (type !== name) this.definitions.set(name, `${name} = ${type}`);
    return name;
  }

  #union(forms: Schema[], name: string, direction: Direction, field: string): string {
    const objects = forms.filter(({ properties = {} }) => Object.keys(properties).length > 0);
    if (objects.length > MOST_INLINE) return 'dict[str, Any]';
    const types = forms.map((form) => {
      if (objects.length < 2 || !objects.includes(form)) return this.of(form, name, direction, field);
      const tag = Object.values(form.properties as Record<string, Schema>).find((each) => each.const)?.const;
      return this.of(form, tag ? pascalCase(`${tag}`) + name : name + (objects.indexOf(form) + 1), direction);
    });
    const members = [...new Set(types)].map((type) => type.replace(/ \| None$/, ''));
    const isNullable = types.some((type) => type.endsWith('None'));
    return [...members.filter((type) => type !== 'None'), ...(isNullable ? ['None'] : [])].join(' | ');
  }

  #object(schema: Schema, name: string, direction: Direction): string {
    const { properties = {}, required = [], additionalProperties: values } = schema;
    if (Object.keys(properties).length === 0) {
      const value = typeof values === 'object' ? this.of(values, `${name}Value`, direction) : 'Any';
      if (direction === 'received') return `dict[str, ${value}]`;
      return value === 'Any' ? 'Mapping[str, Any] | Model' : `Mapping[str, ${value}]`;
    }
    const fields = Object.entries(properties as Record<string, Schema>).map(([key, property]) => {
      const type = this.of(property, name.replace(/Result$/, '') + pascalCase(key), direction, key);
      return {
        key,
        type: required.includes(key) ? type : `NotRequired[${type}]`,
        about: property.description,
      };
    });
    const shape = fields.map(({ key, type }) => `    "${key}": ${type},\n`).join('');
    // A result keeps its method's name, though another may have the same fields today.
    return this.#define(name, name.endsWith('Result') ? name : shape, (name) => {
      if (fields.some(({ key }) => KEYWORDS.has(key))) return `${name} = TypedDict("${name}", {\n${shape}})`;
      const lines = fields.flatMap(({ key, type, about }) => [
        `    ${key}: ${type}`,
        ...(about ? [docstring(about, '    ')] : []),
      ]);
      return [`class ${name}(TypedDict):`, ...lines].join('\n');
    });
  }

  #define(place: string, shape: string, write: (name: string) => string): string {
    const known = this.#nameOfShape.get(shape);
    if (known) return known;
    const name = RENAMED[place] ?? place;
    if (this.definitions.has(name)) throw new Error(`Two types would be called ${name}.`);
    this.#nameOfShape.set(shape, name);
    this.definitions.set(name, write(name));
    return name;
  }
}
