import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Launch } from '../integrations/install/client.js';
import { lastingPath } from '../integrations/install/lasting-path.js';
import { variablesOf } from '../models/remote/endpoint.js';
import { isFile } from '../storage/is-file.js';
import { defaultDatabase } from '../store/default-database.js';
import { type CliSettings, defaultConfigFile, variableOf } from './settings.js';

const MAIN = fileURLToPath(new URL('./main.js', import.meta.url));

/** The settings that have flags. A client doesn't inherit this shell's variables, so they are written out. */
const CARRIED = ['config', 'db', 'subject', 'scope', 'speaker', 'model'];

/** How a client starts Sediment, so that it finds the store and the settings that this shell does. */
export function launchWith(flags: Record<string, string | undefined>, settings: CliSettings): Launch {
  // Where these are by default depends on variables too.
  const defaults: typeof flags = {
    config: existsSync(defaultConfigFile()) ? defaultConfigFile() : undefined,
    db: settings.db ? undefined : defaultDatabase(),
  };
  const args = CARRIED.flatMap((name) => {
    const value = flags[name] || process.env[variableOf(name)] || defaults[name];
    if (!value) return [];
    const isPath = name === 'config' || (name === 'db' && isFile(value));
    return [`--${name}`, isPath ? resolve(value) : value];
  });
  return { command: lastingPath(process.execPath), args: [lastingPath(MAIN), ...args] };
}

/** What works in this shell, and may not in the client. */
export function warningsOn({ args }: Launch, settings: CliSettings): string[] {
  const { db = '', model, modelKey, modelUrl, embedder, embedderKey, embedderUrl } = settings;
  const left = [
    ...Object.keys(settings)
      .filter((name) => !CARRIED.includes(name))
      .map(variableOf),
    ...variablesOf(String(model), { key: modelKey, url: modelUrl }),
    ...variablesOf(String(embedder), { key: embedderKey, url: embedderUrl }),
  ].filter((variable) => process.env[variable]);
  const ofPostgres =
    /^postgres/i.test(db) && !isFile(db)
      ? Object.keys(process.env).filter((name) => /^PG[A-Z]+$/.test(name))
      : [];
  return [
    left.length > 0 &&
      `The client may not see ${[...new Set(left)].join(', ')}. Put those settings in Sediment's config file.`,
    ofPostgres.length > 0 &&
      `The client may not see ${ofPostgres.join(', ')}. Put the database's whole URL in Sediment's config file.`,
    args.some((word) => withoutPassword(word) !== word) &&
      "The database's password will stand in the client's settings. Sediment's config file is a better place.",
  ].filter((warning) => warning !== false);
}

export function withoutPassword(text: string): string {
  return text.replace(/(:\/\/[^:/@\s]*):[^/@\s]+@/g, '$1:…@').replace(/([?&]password=)[^&\s"']+/g, '$1…');
}
