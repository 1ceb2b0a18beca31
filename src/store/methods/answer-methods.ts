import { z } from 'zod';
import { parseInput } from '../../memory/parse-input.js';
import type { Profile } from '../../memory/records/profile.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { withJsonSchema } from '../../recall/ask/answer-schema.js';
import {
  type AskOptions,
  type AskResult,
  askOptionsSchema,
  questionSchema,
} from '../../recall/ask/ask-schemas.js';
import type { Workspace } from '../../workspace.js';
import { longRunningShape } from '../schemas/shared-schemas.js';

export interface AnswerMethods {
  /**
   * A short answer with the words that it rests on, or an abstention. The first call may download the reader.
   *
   * @example
   * const { value, citations } = await memory.ask('Which pets do I have?', { schema: z.array(z.string()) });
   */
  ask<Value = unknown>(
    question: string,
    options?: AskOptions<Value> & LongRunning,
  ): Promise<AskResult & { value?: Value }>;
  /**
   * The fields that the store's `profile` option describes, filled in from current memories.
   *
   * @example
   * const store = await openStore({ profile: { home: 'The town where the user lives' } });
   * const { fields } = await store.subject('maya').profile();
   * console.log(fields.home?.value, fields.home?.citations[0]?.quote);
   */
  profile(options?: LongRunning): Promise<Profile>;
}

export function answerMethods(workspace: Workspace): AnswerMethods {
  return {
    async ask<Value>(question: string, options = {}) {
      const asked = parseInput(questionSchema, question, 'question');
      const parsed = parseInput(
        askOptionsSchema.extend(longRunningShape),
        withJsonSchema(options),
        'options',
      );
      const { ask } = await import('../../recall/ask/ask.js');
      return (await ask(workspace, asked, parsed)) as AskResult & { value?: Value };
    },
    async profile(options = {}) {
      const parsed = parseInput(z.strictObject(longRunningShape), options, 'options');
      return (await import('../../recall/profile/read-profile.js')).readProfile(workspace, parsed);
    },
  };
}
