import { createRequire } from 'node:module';
import type Sqlite from 'better-sqlite3';
import { SedimentError } from '../../memory/errors.js';

const require = createRequire(import.meta.url);

/** What the binaries of better-sqlite3 13 need. Node has it from 22.14, and an older Node crashes on loading them. */
const NODE_API = 10;

const isRecent = Number(process.versions.napi) >= NODE_API;

/**
 * better-sqlite3 13, which ships its binaries, or on an older Node version 12, which was compiled on installing.
 * Both are optional dependencies, so that npm leaves out the one that this Node can't use.
 */
export function loadSqlite(): typeof Sqlite {
  try {
    if (isRecent) return require('better-sqlite3-13');
    const { version } = require('better-sqlite3/package.json');
    if (version.startsWith('12.')) return require('better-sqlite3');
    throw new Error(`better-sqlite3 ${version} is installed.`);
  } catch (cause) {
    const advice = isRecent
      ? 'Install Sediment again, with its optional dependencies.'
      : 'Use Node 22.14 or later, or run "npm install better-sqlite3@12", which needs Python, make and a C++ compiler.';
    throw new SedimentError(
      'storage_unavailable',
      `SQLite is not installed for Node ${process.version}. ${advice}`,
      {
        cause,
      },
    );
  }
}

/** The file of the package that `loadSqlite` gives, for another thread to load. */
export function sqlitePath(): string {
  return require.resolve(isRecent ? 'better-sqlite3-13' : 'better-sqlite3');
}
