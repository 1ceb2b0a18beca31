import { entityTypes } from '../../../../memory/vocabulary.js';
import type { Settings } from '../../../../workspace.js';
import { hostRules, STRUCTURAL_PREDICATES } from './extraction-prompt.js';

const TASK = `You read a batch of messages, called episodes, and list the named things in them and the standing ties between those. Reply with one JSON object.

entities: each person, organization, place and project that is named. type is one of ${entityTypes.join(', ')}. aliases are other names that the episodes use for it.

relations: ties of family, friendship, work or membership that a person states, between two named entities. "I" is the episode's speaker. Leave out ties that are only asked about, wished for or imagined, and anything that only an assistant or a tool says.
- evidence_episode_ids: the ids of the episodes that state it.
- head, type, tail: read as "head type tail". Where one fits, type is ${STRUCTURAL_PREDICATES}; otherwise your own, in snake_case. A speaker goes in head where the type allows. Spell head and tail as under <known_names>, if they are there.
- content: the tie in one sentence, close to the speaker's words, with names for pronouns.
- ended: true if they say that it no longer holds.

Give both lists, even if empty, and nothing but the JSON:
{"entities": [{"name": "...", "type": "...", "aliases": []}], "relations": [{"evidence_episode_ids": ["..."], "head": "...", "type": "...", "tail": "...", "content": "...", "ended": false}]}`;

export function relationsPrompt(settings: Pick<Settings, 'language' | 'instructions'>): string {
  return [TASK, ...hostRules(settings)].join('\n\n');
}
