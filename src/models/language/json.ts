import type { JSONSchema7, JSONSchema7Definition } from '@ai-sdk/provider';
import { jsonrepair } from 'jsonrepair';
import { z } from 'zod';

/** Far above any reply that a model is allowed to write. */
const MAX_REPLY_LENGTH = 2_000_000;

/** Each opening brace that leads to no JSON costs a scan of the rest of the reply, so their number is capped. */
const MAX_FALSE_STARTS = 50;

const THINKING = /^\s*<(think|thinking|reasoning)>.*?(<\/\1>|$)/is;

export type Found<Value> =
  | { value: Value; problem?: undefined }
  | {
      problem: string;
      /** An object was opened and never closed. */
      cutOff: boolean;
    };

/**
 * Finds the last JSON object in a model's reply that fits the schema, among prose, fences and thinking.
 * Small faults such as a trailing comma are repaired, but an object that was cut off is never completed.
 */
export function findJson<Value>(reply: string, schema: z.ZodType<Value>): Found<Value> {
  if (reply.length > MAX_REPLY_LENGTH) return { problem: 'is too long', cutOff: false };
  const text = reply.replace(THINKING, '');
  let found: Found<Value> = { problem: text.trim() ? 'holds no JSON object' : 'is empty', cutOff: false };

  const opening = /\{\s*(?:["'“}]|\w{1,64}\s*:|\/[/*])/g;
  let falseStarts = 0;
  for (let match = opening.exec(text); match && falseStarts < MAX_FALSE_STARTS; match = opening.exec(text)) {
    const end = endOfObject(text, match.index);
    // If the last object is unfinished, an earlier one was only a draft, and must not be used.
    if (end === undefined) found = { problem: 'stops in the middle of its JSON', cutOff: true };

    const parsed = end === undefined ? undefined : parse(text.slice(match.index, end));
    const checked = parsed && schema.safeParse(parsed.value);
    if (checked?.success) found = { value: checked.data };
    else if (checked && found.problem && !found.cutOff && falseStarts === 0) {
      found = { problem: `has the wrong shape (${describeIssues(checked.error)})`, cutOff: false };
    }

    if (end !== undefined && (checked?.success || parsed?.intact)) opening.lastIndex = end;
    else falseStarts++;
  }
  return found;
}

export function describeIssues({ issues }: z.ZodError): string {
  return issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ')
    .slice(0, 300);
}

function endOfObject(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (inString && character === '\\') index++;
    else if (character === '"') inString = !inString;
    else if (!inString && character === '{') depth++;
    else if (!inString && character === '}' && --depth === 0) return index + 1;
  }
  return undefined;
}

function parse(source: string): { value: unknown; intact: boolean } | undefined {
  for (const intact of [true, false]) {
    try {
      return { value: JSON.parse(intact ? source : jsonrepair(source)), intact };
    } catch {
      // Braces in prose are expected here; the caller reports a reply in which nothing parses.
    }
  }
  return undefined;
}

/**
 * The part of JSON Schema that OpenAI, Anthropic, Ollama and llama.cpp all take. Bounds and patterns make
 * one or another of them refuse the request, so they are left out and checked on the reply instead.
 */
export function portableSchema(schema: z.ZodType, use: 'reply' | 'tool'): JSONSchema7 {
  const io = use === 'reply' ? 'output' : 'input';
  return simplify(z.toJSONSchema(schema, { io, unrepresentable: 'any' }) as JSONSchema7, use);
}

function simplify(definition: JSONSchema7Definition, use: 'reply' | 'tool'): JSONSchema7 {
  if (typeof definition === 'boolean') return {};
  const { type, description, properties, items, required = [] } = definition;
  const anyOf: JSONSchema7Definition[] | undefined = definition.anyOf ?? definition.oneOf;
  const values = definition.const === undefined ? definition.enum : [definition.const];
  return {
    ...(type && { type }),
    ...(description && { description }),
    ...(values && { enum: values }),
    ...(anyOf && { anyOf: anyOf.map((option) => simplify(option, use)) }),
    ...(items && !Array.isArray(items) && { items: simplify(items, use) }),
    ...(properties && {
      properties: Object.fromEntries(
        Object.entries(properties).map(([key, property]) => [key, simplify(property, use)]),
      ),
      // Strict structured output has no optional fields.
      required: use === 'reply' ? Object.keys(properties) : required,
      additionalProperties: false,
    }),
  };
}

/** An enum in a model's reply. Providers don't promise its case, even under a strict schema. */
export function looseEnum<const Values extends readonly [string, ...string[]]>(
  values: Values,
): z.ZodType<Values[number]> {
  return z.preprocess(
    (value) => (typeof value === 'string' ? value.trim().toLowerCase() : value),
    z.enum(values),
  );
}
