import type { Run, TranscriptPage } from './transcript.js';

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** Read-only commands. Their exit code is a result, such as "no match", and not a failure of the project. */
const READ_ONLY = words(`
  ls ll dir tree cat head tail less wc grep egrep rg ag find fd which where whereis type command test [ [[ stat file
  diff cmp echo printf pwd cd env printenv ps pgrep lsof du df date whoami sleep true awk sed sort uniq cut jq nl man`);
const GIT_READ_ONLY = words('status diff log show blame grep branch remote ls-files rev-parse config');

/** Commands that change the working tree, which may be why a later command passes. */
const CHANGING = words('git mv cp patch tee touch apply_patch');
const CHANGES_IN_PLACE = /\b(?:sed|perl) -\w*i|(?<![\d&>])>>? *(?!\/dev\/|\/tmp\/|&)[\w./]|--(?:fix|write)\b/;

/** Launchers and task runners. They say how a job is started, not which job it is. */
const LAUNCHERS = words(`
  npm pnpm yarn bun npx bunx pnpx node deno corepack run exec python python3 py uv uvx poetry pipenv pdm hatch conda pip
  pip3 bundle bin make just task rake mix go cargo dotnet mvn mvnw gradle gradlew docker compose docker-compose sudo
  env time bash sh cd source`);

/** Flags that only change what is printed. */
const VERBOSITY = /^(?:-[qvs]+|--(?:quiet|silent|verbose|no-colou?r|tb=.*|reporter=.*)|--)$/;

/** Flags that make a command pass by doing less, or by overriding a check. */
const SKIPS_WORK =
  /^(?:-[hktx]|-run|-g|--(?:help|version|list|dry-run|no-verify|force|grep|filter|only|lf|collect-only|no-run|passWithNoTests|testNamePattern|deselect|ignore|exclude|skip.*|update.*)|-u|-DskipTests|\|\|)(?:=|$)/;

/** Output that shows a command was invoked wrongly, and never ran the project's code. */
const MISINVOKED =
  /command not found|: not found|not recognized as|missing script|no rule to make target|no such (?:command|task|option)|(?:unknown|unrecognized|invalid) (?:command|option|argument|flag|task)|does not contain recipe/i;

/** An error about an unknown argument. The rest of the line usually names it. */
const UNKNOWN_ARGUMENT = /\b(?:unknown|unrecognized|invalid) .*/i;

const REPORTS_FAILURE = /\b[1-9]\d* (?:failed|failing|errors?)\b|^(?:FAIL|ERROR|error|npm (?:ERR|error))\b/m;
const OUTPUT_FILTER = /\s*\|\s*(?:head|tail|tee|grep|cat|less)\b.*$/;
const TOKEN = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;

/** How much of a command, and of the end of its output, is read. */
const MAX_READ_LENGTH = 4_000;

/** A command that ran, without the pipes and redirections that an agent adds to read its output. */
export class Command {
  readonly line: string;
  readonly failed: boolean;
  readonly #tokens: string[];
  readonly #output: string;

  constructor({ command, failed, output }: Pick<Run, 'command' | 'failed' | 'output'>) {
    const whole = command.trim().slice(0, MAX_READ_LENGTH);
    this.#output = output.slice(-MAX_READ_LENGTH);
    this.line = whole.replace(OUTPUT_FILTER, '').replace(/ 2>(?:&1|\/dev\/null)/g, '');
    // A pipe's exit code is that of its last program.
    this.failed = OUTPUT_FILTER.test(whole)
      ? REPORTS_FAILURE.test(this.#output) || MISINVOKED.test(this.#output)
      : failed;
    this.#tokens = (this.line.match(TOKEN) ?? []).filter((token) => !VERBOSITY.test(token));
  }

  get isReadOnly(): boolean {
    return (
      !CHANGES_IN_PLACE.test(this.line) &&
      this.#parts().every(
        ([program = '', verb = '', ...rest]) =>
          READ_ONLY.has(program) ||
          (program === 'git' && GIT_READ_ONLY.has(verb)) ||
          [verb, ...rest].some((token) => token === '--help' || token === '--version'),
      )
    );
  }

  get changesFiles(): boolean {
    const changes = ([program = '', verb = '']: string[]): boolean =>
      CHANGING.has(program) && verb !== 'submodule' && verb !== 'lfs';
    return !this.isReadOnly && (CHANGES_IN_PLACE.test(this.line) || this.#parts().some(changes));
  }

  /** Whether this command runs everything that the other did: it is the same, or has fewer arguments that narrow it. */
  covers(other: Command): boolean {
    const [own, others] = [this.#withoutFolder(), other.#withoutFolder()];
    return (
      own.length >= Math.min(2, others.length - 1) && own.every((token, index) => token === others[index])
    );
  }

  equals(other: Command): boolean {
    return this.#tokens.join(' ') === other.#tokens.join(' ');
  }

  /** Whether it does the job of a failed command in another way: by another launcher, flag, variable or folder. */
  isVariantOf(failed: Command): boolean {
    const added = this.#beyond(failed);
    if (added.length === 0 || added.some((token) => SKIPS_WORK.test(token))) return false;
    const [wanted, done] = [failed.#job(), this.#job()];
    const shared = wanted.filter((word) => done.some((other) => isAlike(word, other))).length;
    const sameProgram = this.#parts().at(-1)?.[0] === failed.#parts().at(-1)?.[0];
    if (MISINVOKED.test(failed.#output)) return shared > 0 || sameProgram;
    const refused = failed.#output.match(UNKNOWN_ARGUMENT)?.[0].split(/[\s'"`]+/) ?? [];
    if (sameProgram && failed.#beyond(this).some((token) => refused.includes(token))) return true;
    const changesTheWay = !sameProgram || added.some((token) => /^-|^\w+=|^&&$/.test(token));
    return changesTheWay && shared * 2 >= wanted.length && (shared > 0 || sameProgram);
  }

  /**
   * The tests, files and error codes in the error output. Whole sentences are never kept, since output is untrusted.
   */
  get namesInErrors(): string[] {
    const errors = this.#output
      .split('\n')
      .filter((line) => /error|fail|panic|exception|ERR!|[✗✕×]/i.test(line));
    const names = errors
      .flatMap((line) => line.split(/[\s'"`()[\]{}<>,;]+/))
      .map((token) => token.replace(/[.:]+$/, ''))
      .filter((token) => /^\w[\w./:-]{3,79}$/.test(token) && !token.includes('://'))
      .filter((token) => /\w(?:::|_|\.[a-z])|[a-z][A-Z]|^E(?!RROR)[A-Z]{4,}$|^[A-Z]+\d{3,}$/.test(token));
    return [...new Set(names)];
  }

  /** This command's tokens that the other lacks, counting repeats. */
  #beyond(other: Command): string[] {
    const unmatched = [...other.#tokens];
    return this.#tokens.filter((token) => {
      const at = unmatched.indexOf(token);
      if (at >= 0) unmatched.splice(at, 1);
      return at < 0;
    });
  }

  /** Each simple command's program and arguments. */
  #parts(): string[][] {
    const parts: string[][] = [[]];
    for (const token of this.#tokens) {
      const part = parts.at(-1) as string[];
      if (part.length > 0 || !/^\w+=/.test(token)) part.push(token.replace(/^(?:&&|\|\|?)$|;$/, ''));
      if (/^(?:&&|\|\|?)$|;$/.test(token)) parts.push([]);
    }
    return parts.filter((part) => part.length > 0);
  }

  #withoutFolder(): string[] {
    return this.#tokens[0] === 'cd' && this.#tokens[2] === '&&' ? this.#tokens.slice(3) : this.#tokens;
  }

  /** The words that identify the command's job, without launchers and flags. */
  #job(): string[] {
    return (this.#parts().at(-1) ?? [])
      .filter((token) => !token.startsWith('-'))
      .flatMap((token) => token.toLowerCase().match(/[a-z][\w-]+/g) ?? [])
      .filter((word) => !LAUNCHERS.has(word));
  }
}

/** Whether two words are equal or one contains the other, as with `test` and `pytest`. */
function isAlike(one: string, other: string): boolean {
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  return short === long || (short.length >= 4 && long.includes(short));
}

/** A longer command is probably a one-off script. */
const MAX_COMMAND_LENGTH = 200;

/** After this many other commands, a success no longer counts as the fix for a failure. */
const MAX_ATTEMPTS = 3;

/**
 * Finds lessons in failed commands: a variant that worked, or a command that had to run first. Each is keyed by the
 * successful run. A success after an edit gives no lesson, since the edit may be the reason.
 */
export function commandLessons(events: TranscriptPage['events']): Map<Run, string> {
  const lessons = new Map<Run, string>();
  let recent: Command[] = [];
  for (const event of events) {
    if (event.type === 'edit') recent = [];
    if (event.type !== 'run') continue;
    const command = new Command(event);
    if (command.isReadOnly) continue;
    if (command.changesFiles) recent = [];
    else {
      const lesson = command.failed ? undefined : lessonOf(command, recent);
      if (lesson) lessons.set(event, lesson);
      const isSettled =
        lesson !== undefined || (!command.failed && recent.some((run) => command.equals(run)));
      recent = isSettled ? [] : [...recent.slice(-MAX_ATTEMPTS), command];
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
  return line.length <= MAX_COMMAND_LENGTH && !/[\n`]/.test(line);
}

function quoted({ line }: Command): string {
  return `\`${line}\``;
}
