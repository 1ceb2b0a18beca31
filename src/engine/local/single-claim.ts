import { SEEDED } from '../../english/attribute-in.js';
import { mentionsIn } from '../../english/mentions.js';
import type { Draft } from '../../memory/records/statement.js';
import { byRegistry, type Comparison } from '../../memory/rules/comparison.js';
import { toMs } from '../../memory/time.js';
import { UNNAMED_USER } from '../../memory/vocabulary.js';
import { compare } from './comparer/compare.js';
import { describe } from './extract.js';
import type { LocalOperation, LocalTools } from './local-operation.js';

// CLASSIFY, ENTITIES and RECONCILE: the selector's and the comparer's answers, in the task card's shapes.

const RESOLUTIONS: Record<Comparison['verdict'], string> = {
  duplicate: 'They say the same.',
  supersedes: 'The later one makes the earlier one out of date.',
  contradicts: 'They conflict, and the later one may not replace the earlier.',
  consistent: 'Both can be true.',
};

export async function draftsOf(texts: string[], tools: LocalTools): Promise<(Draft | undefined)[]> {
  return describe({ statements: texts.map((text) => ({ speaker: UNNAMED_USER, text })) }, tools);
}

export const classify: LocalOperation<'classify'> = async ({ text }, tools) => {
  const [draft] = await draftsOf([text], tools);
  const { kind = 'fact', importance = 0.5, tags = [], concepts = [], valence = 0 } = draft ?? {};
  return {
    type: kind === 'event' ? 'episodic' : 'semantic',
    importance,
    tags: [kind, ...tags],
    concepts,
    emotional_valence: valence,
  };
};

export const entities: LocalOperation<'entities'> = async ({ text }, tools) => {
  const [draft] = await draftsOf([text], tools);
  const { entity: head, predicate: type, value, negated, mentions = mentionsIn(text) } = draft ?? {};
  const tail = mentions.find(({ name }) => name !== head && value?.includes(name))?.name;
  return {
    entities: mentions.map((mention) => ({ aliases: [], ...mention })),
    relations: head && type && tail && type !== 'name' && !negated ? [{ head, type, tail }] : [],
  };
};

export const reconcile: LocalOperation<'reconcile'> = async ({ a, b }, tools) => {
  const [earlier, later] = (toMs(b.date) ?? Number.NaN) < (toMs(a.date) ?? Number.NaN) ? [b, a] : [a, b];
  const [comparison] = (await compare([{ earlier, later }], tools)) as [Comparison];
  const [first, second] = await draftsOf([earlier.text, later.text], tools);
  const { verdict, confidence } =
    first && second ? byRegistry(comparison, first, second, SEEDED) : comparison;
  // Of two that say the same, the weaker says less.
  const shorter = later.text.length > earlier.text.length ? earlier : later;
  const weaker = verdict === 'supersedes' ? earlier : verdict === 'duplicate' ? shorter : undefined;
  return {
    verdict,
    resolution: RESOLUTIONS[verdict],
    weaker_id: weaker?.id ?? null,
    confidence: Number(confidence.toFixed(2)),
  };
};
