import { SedimentError } from '../../memory/errors.js';

/** Node's file system, reached without an import so that the client still bundles for browsers and edge hosts. */
export function nodeFiles(): typeof import('node:fs') {
  const files = globalThis.process?.getBuiltinModule?.('node:fs');
  if (files) return files;
  throw new SedimentError(
    'invalid_input',
    'Paths need Node 20.16 or later. Give the content or a stream instead.',
  );
}
