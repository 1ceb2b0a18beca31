import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { messageOf, SedimentError } from '../memory/errors.js';
import { parseInput } from '../memory/parse-input.js';
import { profileDefinitionSchema } from '../memory/records/profile.js';
import { deciders, doubtfulActions } from '../memory/vocabulary.js';
import { isFile } from '../storage/is-file.js';
import type { StoreOptions } from '../store/store-options.js';
import { list } from './command.js';

const WHOLE = 'must be a whole number';
const text = z.string().min(1, 'must not be empty');
const count = z.union([z.int().min(0), z.string().trim().regex(/^\d+$/, WHOLE).transform(Number)], WHOLE);
const toggle = z.union([z.boolean(), z.stringbool()], { error: 'must be true or false' });
const modelOrToggle = z.union([toggle, text]);

/** Parses an object that an environment variable gives as JSON. */
function fromJson(value: unknown, context: z.RefinementCtx): unknown {
  if (typeof value !== 'string') return value;
  try {
    return JSON.parse(value);
  } catch (error) {
    context.addIssue(`must be JSON (${messageOf(error)})`);
    return z.NEVER;
  }
}

/** The config file's keys. Each is also an environment variable: `modelUrl` is `SEDIMENT_MODEL_URL`. */
export const settingsSchema = z
  .strictObject({
    db: text,
    subject: text,
    alsoRead: z.union([z.array(text), text.transform((names) => list(names))], 'must be a list of subjects'),
    scope: text,
    speaker: text,
    model: text,
    modelUrl: text,
    modelKey: text,
    modelTimeoutMs: count,
    modelRetries: count,
    modelContextTokens: count,
    card: text,
    budgetCallsPerDay: count,
    budgetTokensPerDay: count,
    batchMessages: count,
    batchQuietMs: count,
    embedder: modelOrToggle,
    embedderUrl: text,
    embedderKey: text,
    selector: modelOrToggle,
    comparer: modelOrToggle,
    reader: modelOrToggle,
    reranker: modelOrToggle,
    download: toggle,
    language: text,
    instructions: text,
    profile: z.preprocess(fromJson, profileDefinitionSchema),
    decider: z.enum(deciders),
    webhook: text,
    webhookSecret: text,
    doubtful: z.enum(doubtfulActions),
    capture: z.union([toggle, z.literal('all')], { error: 'must be true, false or all' }),
  })
  .partial();

export type CliSettings = z.output<typeof settingsSchema>;

export function variableOf(key: string): string {
  return `SEDIMENT_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}

/** Flags win over variables, and variables over the config file. */
export function readSettings(
  flags: Record<string, unknown>,
  environment: NodeJS.ProcessEnv = process.env,
): CliSettings {
  const settings: Record<string, unknown> = readConfig(flags.config as string | undefined, environment);
  for (const [key, schema] of Object.entries(settingsSchema.shape)) {
    const variable = variableOf(key);
    if (flags[key] !== undefined) settings[key] = parseInput(schema, flags[key], `--${key}`);
    else if (environment[variable]) settings[key] = parseInput(schema, environment[variable], variable);
  }
  return settings;
}

export function toStoreOptions(settings: CliSettings): StoreOptions {
  const { subject, alsoRead, scope, speaker, capture, webhook, webhookSecret, ...forStore } = settings;
  const { db, budgetCallsPerDay, budgetTokensPerDay, batchMessages, batchQuietMs, ...same } = forStore;
  // For these roles `true` means the default model.
  const model = (setting?: string | boolean) => (setting === true ? undefined : setting);
  return {
    ...same,
    database: db,
    embedder: model(same.embedder),
    selector: model(same.selector),
    comparer: model(same.comparer),
    reader: model(same.reader),
    budget: { callsPerDay: budgetCallsPerDay, tokensPerDay: budgetTokensPerDay },
    batch: { messages: batchMessages, quietMs: batchQuietMs },
  };
}

export function defaultConfigFile(environment: NodeJS.ProcessEnv = process.env): string {
  const folder = environment.XDG_CONFIG_HOME || environment.APPDATA || join(homedir(), '.config');
  return join(folder, 'sediment', 'config.json');
}

function readConfig(flag: string | undefined, environment: NodeJS.ProcessEnv): CliSettings {
  const named = flag ?? (environment.SEDIMENT_CONFIG || undefined);
  const path = named ?? defaultConfigFile(environment);
  let content: unknown;
  try {
    // TextDecoder drops the byte-order mark that some editors write.
    content = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (cause) {
    if (named === undefined && (cause as NodeJS.ErrnoException).code === 'ENOENT') return {};
    throw new SedimentError('invalid_input', `Can't read the config file ${path}: ${messageOf(cause)}`, {
      cause,
    });
  }
  const settings = parseInput(settingsSchema, content, path);
  // Paths are relative to the file, so that they mean the same in every working directory.
  if (settings.db && isFile(settings.db)) settings.db = resolveFromConfig(settings.db, path);
  if (settings.card) settings.card = resolveFromConfig(settings.card, path);
  return settings;
}

/** Resolves a path from the config file, expanding `~` as a shell would. */
function resolveFromConfig(path: string, configFile: string): string {
  return /^~[/\\]/.test(path) ? join(homedir(), path.slice(1)) : resolve(dirname(configFile), path);
}
