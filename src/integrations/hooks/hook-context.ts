import { limits } from '../../memory/limits.js';
import { stripRecalled } from '../../memory/text/recalled-marker.js';
import type { SubjectMemory } from '../../store/subject-memory.js';
import type { HookEvent } from './hook-event.js';

/** From 10,000 characters on, Claude Code shows its model only a preview. The rest is room for the JSON around the text. */
const CHARACTERS = 9_000;

/** A prompt's context stays in the conversation for good, so each gets little. */
const PER_PROMPT = { tokens: 800, limit: 8 };

/** The surface when a session starts, and what bears on a prompt with each one. */
export async function hookContext(
  memory: Pick<SubjectMemory, 'context'>,
  { hook_event_name, prompt }: HookEvent,
): Promise<string> {
  if (hook_event_name === 'SessionStart') return (await memory.context('', { characters: CHARACTERS })).text;
  // A question usually follows what is pasted.
  const query = stripRecalled(prompt ?? '').slice(-limits.query);
  return (await memory.context(query, { ...PER_PROMPT, characters: CHARACTERS, surface: false })).text;
}
