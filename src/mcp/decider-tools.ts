import { z } from 'zod';
import { stagingTools, toolErrorSchema, toolNames } from '../consolidate/tools/tool-schemas.js';
import type { AgentTool } from '../integrations/agent-tools.js';
import { jobInputSchema } from '../memory/records/review.js';
import { startJobOptionsSchema } from '../store/methods/staging.js';

const SEVEN = toolNames.map((name): [string, AgentTool] => {
  const { description, readOnly, input, output } = stagingTools[name];
  return [
    name,
    {
      description,
      readOnly,
      destructive: name === 'MemoryApplyCandidate',
      input,
      output: z.union([output, toolErrorSchema]),
      run: (memory, given) => memory.callTool(name, given),
    },
  ];
});

const startedSchema = z.object({ job: jobInputSchema.nullable(), instructions: z.string() });

/** The seven staging tools, and one more that hands out the job which the seventh ends. */
export function deciderTools(instructions: string): Record<string, AgentTool> {
  return {
    ...Object.fromEntries(SEVEN),
    startJob: {
      description:
        'Begin deciding which drafted memories to keep. It fixes a batch of waiting candidates, or returns the job that is open, with instructions.',
      readOnly: false,
      input: startJobOptionsSchema,
      output: startedSchema,
      async run(memory, input) {
        const job = await memory.startJob(input);
        return job ? { job: job.input, instructions } : { job: null, instructions: 'No candidate waits.' };
      },
    },
  };
}
