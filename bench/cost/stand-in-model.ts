import type { LanguageModelV3 } from '@ai-sdk/provider';
import { unescapeXml } from '../../src/models/language/prompt-text.js';
import type { OpenOperations } from '../../src/operations/index.js';

const EPISODE = /<episode id="(e\d+)" speaker="([^"]*)"[^>]*><episode_content>(.*?)<\/episode_content>/gs;

/**
 * Answers the extraction prompt with what the local engine finds, so that the store fills up and later prompts show
 * memories as they would with a real model. It reports no usage, so the store records its own estimate.
 */
export function standInModel(local: OpenOperations): LanguageModelV3 {
  async function reply(system: string, user: string): Promise<object> {
    if (!system.includes('new_facts')) return { answers: [] };
    const episodes = [...user.matchAll(EPISODE)];
    const turns = episodes.map(([, , speaker = '', text = '']) => ({ speaker, text: unescapeXml(text) }));
    const { memories } = await local.extract({ turns });
    const facts = memories.map(({ content, sources: [source] = [], statement }) => ({
      evidence_episode_ids: [episodes[source?.turn ?? 0]?.[1]],
      subject: turns[source?.turn ?? 0]?.speaker,
      entity_id: null,
      predicate: statement?.predicate ?? 'note',
      content,
      value: statement?.value ?? null,
      kind: 'fact',
      permanence: statement?.permanence ?? 'standard',
      importance: 5,
      tags: statement?.tags ?? [],
      valid_at: null,
      object_entity_id: null,
    }));
    return { new_facts: facts, updated_facts: [], new_rules: [], relations: [], confirmations: [] };
  }

  return {
    specificationVersion: 'v3',
    provider: 'stand-in',
    modelId: 'local-engine',
    supportedUrls: {},
    doStream: () => Promise.reject(new Error('The stand-in does not stream.')),
    async doGenerate({ prompt }) {
      const [system = '', user = ''] = prompt.map(({ content }) =>
        typeof content === 'string'
          ? content
          : content.map((part) => ('text' in part ? part.text : '')).join(''),
      );
      return {
        content: [{ type: 'text', text: JSON.stringify(await reply(system, user)) }],
        finishReason: { unified: 'stop', raw: 'stop' },
        usage: {
          inputTokens: { total: undefined, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
          outputTokens: { total: undefined, text: undefined, reasoning: undefined },
        },
        warnings: [],
      };
    },
  };
}
