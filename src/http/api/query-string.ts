import { z } from 'zod';
import { SedimentError } from '../../memory/errors.js';

type Fields = Record<string, unknown>;

/** Writes fields into a query string. An array repeats its name, and an object is JSON. */
export function writeQuery(query: URLSearchParams, fields: Fields): void {
  for (const [field, value] of Object.entries(fields)) {
    if (value === undefined || value === null) continue;
    // An empty list is a filter too, so it leaves its name behind.
    const items = !Array.isArray(value) ? [value] : value.length > 0 ? value : [''];
    for (const item of items) query.append(field, asText(item));
  }
}

function asText(value: unknown): string {
  if (value instanceof Date) return value.toJSON();
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Makes a reader that takes a schema's fields out of a query string, each as the type that the schema wants. */
export function queryReader(schema: z.ZodObject): (query: URLSearchParams) => Fields {
  const { properties = {} } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return (query) => {
    const fields: Fields = {};
    for (const [name, property] of Object.entries(properties)) {
      const texts = query.getAll(name);
      if (texts.length > 0) fields[name] = fromTexts(name, texts, Object(property).type);
      query.delete(name);
    }
    return fields;
  };
}

function fromTexts(name: string, texts: string[], type: unknown): unknown {
  if (type === 'array') return texts.filter((text) => text !== '');
  const [text = ''] = texts;
  if (texts.length > 1) throw new SedimentError('invalid_input', `query.${name}: is given more than once`);
  if (type !== 'integer' && type !== 'number' && type !== 'boolean' && type !== 'object') return text;
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new SedimentError('invalid_input', `query.${name}: must be a JSON ${type}`, { cause });
  }
}

/** A misspelt filter must not pass for no filter. */
export function refuseLeftovers(query: URLSearchParams): void {
  const [name] = query.keys();
  if (name === undefined) return;
  throw new SedimentError(
    'invalid_input',
    `query: ${JSON.stringify(name.slice(0, 40))} is not a parameter here`,
  );
}
