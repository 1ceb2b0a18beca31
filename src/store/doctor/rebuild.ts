import { rebuildSubject } from '../../ledger/rebuild.js';
import { parseInput } from '../../memory/parse-input.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { longRunningShape, type RebuildOptions, rebuildOptionsSchema } from '../schemas.js';
import { eachSubject, type Host } from './each-subject.js';

export async function rebuild(
  host: Host,
  options: RebuildOptions & LongRunning,
): Promise<{ subjects: number }> {
  const request = parseInput(rebuildOptionsSchema.extend(longRunningShape), options, 'options');
  return { subjects: await eachSubject(host, request, (binding) => rebuildSubject(binding, request.signal)) };
}
