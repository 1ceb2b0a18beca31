import { z } from 'zod';
import { failureOf, type HeadlessClient, jsonLines, type Runner } from './headless.js';

/** Hooks, and the features that bring a tool or the user's own context. */
const UNWANTED_FEATURES = new Set([
  'apps',
  'browser_use',
  'code_mode',
  'computer_use',
  'goals',
  'hooks',
  'image_generation',
  'memories',
  'multi_agent',
  'multi_agent_v2',
  'plugins',
  'shell_snapshot',
  'shell_tool',
  'sleep_tool',
  'tool_suggest',
  'view_image',
]);

const SETTINGS = [
  'approval_policy="never"',
  'notify=[]',
  'skills.include_instructions=false',
  'tools.experimental_request_user_input.enabled=false',
  'web_search="disabled"',
];

/** The other tools are turned on by a model's entry in the catalog, so these fields override each entry. */
const WITHOUT_TOOLS = {
  apply_patch_tool_type: null,
  experimental_supported_tools: [],
  multi_agent_version: null,
  supports_search_tool: false,
  tool_mode: null,
};

const catalogSchema = z.object({ models: z.array(z.looseObject({})) });
const serversSchema = z.array(z.object({ name: z.string() }));

const eventSchema = z.object({
  type: z.string(),
  item: z.object({ type: z.string(), text: z.string().optional() }).optional(),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
  error: z.object({ message: z.string() }).optional(),
});

export const codex: HeadlessClient = {
  command: 'codex',
  login: 'codex login',
  async ask({ model, system, user, schema }, runner) {
    const instructions = `model_instructions_file=${JSON.stringify(await runner.write('system.txt', system))}`;
    const output = await runner.run(
      [
        ...['exec', '--json', '--ephemeral', '--skip-git-repo-check', '--sandbox', 'read-only'],
        ...(model === 'default' ? [] : [`--model=${model}`]),
        ...['--output-schema', await runner.write('schema.json', JSON.stringify(schema))],
        ...(await withoutTools(runner)),
        ...['--config', instructions, '-'],
      ],
      user,
    );
    const events = jsonLines(output.stdout).flatMap((line) => eventSchema.safeParse(line).data ?? []);
    const failure = events.findLast(({ type }) => type === 'turn.failed')?.error?.message;
    if (failure) return { failure, status: Number(/\bstatus:? (\d{3})\b/.exec(failure)?.[1]) || undefined };
    const text = events.findLast(({ item }) => item?.type === 'agent_message')?.item?.text;
    if (text === undefined) return failureOf(output);
    const usage = events.findLast(({ type }) => type === 'turn.completed')?.usage;
    return { text, inputTokens: usage?.input_tokens, outputTokens: usage?.output_tokens };
  },
};

/**
 * The arguments that turn off all of Codex's tools. It has no single switch and refuses unknown names, so they are
 * listed first.
 */
async function withoutTools(runner: Runner): Promise<string[]> {
  const print = async (...args: string[]): Promise<string> => {
    const output = await runner.run(args);
    if (output.failed) throw new Error(`codex ${args.slice(0, 2).join(' ')}: ${failureOf(output).failure}`);
    return output.stdout;
  };
  const features = ((await print('features', 'list')).match(/^\S+/gm) ?? [])
    .filter((feature) => UNWANTED_FEATURES.has(feature))
    .flatMap((feature) => ['--disable', feature]);
  const servers = serversSchema.parse(JSON.parse(await print('mcp', 'list', '--json', ...features)));
  const { models } = catalogSchema.parse(JSON.parse(await print('debug', 'models')));
  const catalog = JSON.stringify({ models: models.map((model) => ({ ...model, ...WITHOUT_TOOLS })) });
  const settings = [
    ...SETTINGS,
    `mcp_servers={${servers.map(({ name }) => `${JSON.stringify(name)}={enabled=false}`).join(',')}}`,
    `model_catalog_json=${JSON.stringify(await runner.write('catalog.json', catalog))}`,
  ];
  return [...features, ...settings.flatMap((setting) => ['--config', setting])];
}
