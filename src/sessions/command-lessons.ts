import { Command } from './commands.js';
import type { Run, TranscriptPage } from './transcript.js';

/** A longer command is a script that was written for the occasion. */
const LONGEST_COMMAND = 200;

/** After this many other commands, a success is no longer an answer to the failure. */
const MOST_ATTEMPTS = 3;

/**
 * What failed commands taught, by the run that showed it: the variant that worked, or what had to be run first.
 * A success after an edit teaches nothing, since the edit may be why.
 */
export function commandLessons(events: TranscriptPage['events']): Map<Run, string> {
  const lessons = new Map<Run, string>();
  let recent: Command[] = [];
  for (const event of events) {
    if (event.type === 'edit') recent = [];
    if (event.type !== 'run') continue;
    const command = new Command(event);
    if (command.onlyLooks) continue;
    if (command.changesFiles) recent = [];
    else {
      const lesson = command.failed ? undefined : lessonOf(command, recent);
      if (lesson) lessons.set(event, lesson);
      const isSettled =
        lesson !== undefined || (!command.failed && recent.some((run) => command.equals(run)));
      recent = isSettled ? [] : [...recent.slice(-MOST_ATTEMPTS), command];
    }
  }
  return lessons;
}

function lessonOf(worked: Command, recent: Command[]): string | undefined {
  const repeated = recent.findLastIndex((earlier) => earlier.equals(worked));
  if (repeated >= 0) {
    const setUp = recent.slice(repeated + 1).filter(({ failed }) => !failed);
    if (!recent[repeated]?.failed || setUp.length === 0 || ![worked, ...setUp].every(isShort))
      return undefined;
    return `${quoted(worked)} failed in this project until ${setUp.map(quoted).join(' and ')} had been run.`;
  }
  const failure = recent.find((earlier) => earlier.failed && worked.isVariantOf(earlier));
  if (!failure || ![failure, worked].every(isShort)) return undefined;
  return `${quoted(worked)} works in this project, where ${quoted(failure)} failed.`;
}

function isShort({ line }: Command): boolean {
  return line.length <= LONGEST_COMMAND && !/[\n`]/.test(line);
}

function quoted({ line }: Command): string {
  return `\`${line}\``;
}
