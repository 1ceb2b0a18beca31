import type { LocalOperation } from './local-operation.js';
import { describe } from './meaning/describe.js';
import { frameOf } from './meaning/frame.js';

export const classify: LocalOperation<'classify'> = async ({ text }) => {
  const { kind, importance = 0.5, tags = [], concepts = [], valence = 0 } = describe(text, frameOf(text));
  return {
    type: kind === 'event' ? 'episodic' : 'semantic',
    importance,
    tags: [kind, ...tags],
    concepts,
    emotional_valence: valence,
  };
};
