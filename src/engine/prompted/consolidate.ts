import { nameKey } from '../../memory/records/statement.js';
import type { OutputOf } from '../operations.js';
import { fittingGroups, withHandles } from './handles.js';
import type { PromptedOperation } from './prompter.js';

export const consolidate: PromptedOperation<'consolidate'> = async ({ memories }, { prompter, signal }) => {
  const insights: OutputOf<'consolidate'>['insights'] = [];
  for (const group of fittingGroups(memories, prompter.inputTokens).filter(({ length }) => length > 1)) {
    const { shown, find } = withHandles(group);
    for (const { content, evidence } of (await prompter.ask('consolidate', { memories: shown }, signal))
      .insights) {
      const sources = [...new Set(evidence.map(find))];
      const copied = group.some(({ text }) => nameKey(text) === nameKey(content));
      // An insight joins memories; one that rests on a single memory, or repeats one, adds nothing.
      if (content && !copied && sources.length > 1 && sources.every((source) => source !== undefined)) {
        insights.push({ content, evidence: sources.map(({ id }) => id) });
      }
    }
  }
  return { insights };
};
