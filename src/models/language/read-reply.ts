import type { z } from 'zod';
import { SedimentError } from '../../memory/errors.js';
import { findJson } from './find-json.js';
import type { ChatMessage, ToolsReply } from './language-model.js';
import type { Generation } from './providers/connection.js';

type AssistantPart = Extract<ChatMessage, { role: 'assistant' }>['content'][number];

export function readJsonReply<Output>(
  name: string,
  generation: Generation,
  schema: z.ZodType<Output>,
): Output {
  requireFinished(name, generation);
  // Some servers file the whole reply under reasoning.
  const text = textOf(generation, 'text').trim() || textOf(generation, 'reasoning');
  const found = findJson(text, schema);
  if (found.problem === undefined) return found.value;
  throw new SedimentError(
    found.cutOff ? 'model_truncated' : 'model_output',
    `The reply of ${name} ${found.problem}.`,
  );
}

export function readToolsReply(name: string, generation: Generation): ToolsReply {
  requireFinished(name, generation);
  const toolCalls: ToolsReply['toolCalls'] = [];
  const content = generation.content.flatMap((part): AssistantPart[] => {
    const providerOptions = part.providerMetadata;
    if (part.type === 'text' || part.type === 'reasoning') {
      return part.text || providerOptions ? [{ type: part.type, text: part.text, providerOptions }] : [];
    }
    if (part.type !== 'tool-call') return [];
    const { toolCallId, toolName } = part;
    const input = parseArguments(part.input);
    toolCalls.push({ id: toolCallId, name: toolName, input });
    // Providers refuse a history in which arguments are not an object.
    const echoed = typeof input === 'object' && input !== null ? input : {};
    return [{ type: 'tool-call', toolCallId, toolName, input: echoed, providerOptions }];
  });
  return { text: textOf(generation, 'text'), toolCalls, message: { role: 'assistant', content } };
}

/** A refusal or a cut-off reply arrives with HTTP 200, and may even parse. */
function requireFinished(name: string, { finish }: Generation): void {
  if (finish === 'length') {
    throw new SedimentError('model_truncated', `The reply of ${name} was cut off by its length limit.`);
  }
  if (finish === 'content-filter') throw new SedimentError('model_output', `${name} refused to answer.`);
  if (finish === 'error')
    throw new SedimentError('model_unavailable', `${name} failed while it was replying.`);
}

function textOf({ content }: Generation, type: 'text' | 'reasoning'): string {
  return content.map((part) => (part.type === type ? part.text : '')).join('');
}

function parseArguments(source: string): unknown {
  try {
    return JSON.parse(source || '{}');
  } catch {
    return source;
  }
}
