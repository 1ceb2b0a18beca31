import { readRecords } from '../../ledger/records.js';
import { markSeen } from '../../ledger/work/upkeep-marks.js';
import { groupBy } from '../../memory/collections.js';
import type { Memory } from '../../memory/records/memory.js';
import { nameKey } from '../../memory/records/statement.js';
import { DAY_MS, toMs } from '../../memory/time.js';
import { UNNAMED_USER } from '../../memory/vocabulary.js';
import { derive } from './derive.js';
import { isSource, itemOf, paced, type Round, refOf, unseenEvents } from './round.js';

/** An event is old once it is out of the last two months' talk, and minor unless it changed a life or a project. */
const OLD_AFTER_DAYS = 60;
const MINOR_BELOW = 0.7;

/** A summary covers a season at most, and stays well inside the length of a claim. */
const SPAN_DAYS = 92;
const CHARACTERS = 1_200;

/** Runs COMPACT on each run of one entity's old, minor events. An event with no company waits for some. */
export async function foldEvents(round: Round): Promise<number> {
  const { workspace } = round;
  const cutoff = workspace.clock().getTime() - OLD_AFTER_DAYS * DAY_MS;
  const unseen = await unseenEvents(workspace, 'summaries');
  // Only a new change can make an event minor, so until then no run need read it again.
  const major = unseen.filter(({ importance }) => importance >= MINOR_BELOW);
  if (major.length > 0)
    await round.lease.fenced(workspace, (workspace) => markSeen(workspace, 'summaries', major.map(refOf)));
  const events = unseen.filter(
    (event) => isSource(event) && event.current && event.importance < MINOR_BELOW && timeOf(event) < cutoff,
  );
  const groups = groupBy(events, ({ scope, entity }) => JSON.stringify([scope, nameKey(entity ?? '')]));
  let folded = 0;
  for await (const sources of paced(round, 'summaries', [...groups.values()].flatMap(runsOf))) {
    const derivations = [{ kind: 'summary' as const, claim: await summarise(round, sources), sources }];
    folded += await derive(round, { step: 'summaries', seen: sources, derivations });
  }
  return folded;
}

/** Never, for an event whose time is unknown. */
function timeOf({ validFrom }: Memory): number {
  return toMs(validFrom ?? undefined) ?? Infinity;
}

function runsOf(events: Memory[]): Memory[][] {
  const runs: Memory[][] = [];
  for (const event of events.sort((a, b) => timeOf(a) - timeOf(b))) {
    const run = runs.at(-1) ?? [];
    const length = [...run, event].reduce((sum, { claim }) => sum + claim.length, 0);
    if (run[0] && timeOf(event) - timeOf(run[0]) <= SPAN_DAYS * DAY_MS && length <= CHARACTERS)
      run.push(event);
    else runs.push([event]);
  }
  return runs.filter(({ length }) => length > 1);
}

async function summarise({ workspace, tally, signal }: Round, events: Memory[]): Promise<string> {
  const records = await readRecords(
    workspace,
    events.map(({ id }) => id),
  );
  const names = records
    .flatMap(({ head }) => head.statement.mentions.map(({ name }) => name))
    .filter((name) => nameKey(name) !== UNNAMED_USER);
  const { summary, notices } = await workspace.engine.summarise(events.map(itemOf), names, { signal });
  tally.note(notices);
  return summary;
}
