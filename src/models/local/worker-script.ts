import { createRequire } from 'node:module';
import { SedimentError } from '../../memory/errors.js';

/** The file of a worker thread, by its name in the package's `imports`. `loss` says what fails without it. */
export function workerScript(name: `#${string}`, loss: string): string {
  try {
    return createRequire(import.meta.url).resolve(name);
  } catch (cause) {
    throw new SedimentError(
      'unavailable',
      `${loss} from a bundle; mark "sediment-memory" as external, in Next.js with serverExternalPackages`,
      { cause },
    );
  }
}
