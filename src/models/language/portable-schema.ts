import type { JSONSchema7, JSONSchema7Definition } from '@ai-sdk/provider';
import { z } from 'zod';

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
