import { CUES, PASTING } from '../vocabulary/discourse.js';

export interface Passage {
  start: number;
  end: number;
}

const FENCE = /^\s*(?:```|~~~|"""|-{3,}\s*$)/;
const BULLET = /^\s*(?:[-*•+]|\d{1,3}[.)])\s+(?:\[[ x]\]\s+)?/;

/** A note that a program adds to the end of a line: "[image: a dog]". */
const ATTACHMENT = /\[[\w ]{1,30}:[^[\]]*\]\s*$/;

/** Lines that a person didn't say: quotations, tables, markup, logs, stack traces, shell sessions and code. */
const NOT_PROSE = [
  /^\s*(?:[>|{}[\]<$#@]|\/\/|\/\*|\*\/|-- |\+\+\+|"[\w-]+":)(?!\d)/,
  /^(?: {4}|\t)(?!\s*[-*•]\s)/,
  /^\W*(?:\d{4}[-/]\d\d[-/]\d\d[T ]\d|\d\d:\d\d:\d\d|\w{3} +\d+ \d\d:\d\d)/,
  /^\W*(?:\S+ ){0,2}(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|ERR!|FATAL|PASS|FAIL|FAILED)(?:\W|$)/,
  /^\s*(?:[\w.]*(?:Error|Exception|Warning)\b[:[]|(?:error|warning|fatal|panic|hint|remote)(?:\[\w+\]| TS\d+)?:|Traceback|at \S+ \(|\S+:\d+:\d*)/,
  /^\s*(?:From|To|Cc|Subject|Sent|Date): /,
  /^\s*(?:import .* from|from \S+ import|(?:const|let|var) \w+ =|(?:def|function|fn|func) \w+\(|SELECT |INSERT |UPDATE )/,
  /(?:[{}]|\);|[\w\]'"];)\s*$/,
];

function isProse(line: string): boolean {
  const head = line.slice(0, 300).replace(/`[^`]*`/g, 'code');
  const symbols = head.replace(/[^{}[\]<>=|\\^;]/g, '').length;
  return symbols <= 2 + head.length / 25 && !NOT_PROSE.some((pattern) => pattern.test(head));
}

const POINTS_AHEAD =
  /\b(?:this|these|following|below|here)\b|\b(?:wrote|writes|says?|said|reads|texted|posted|sent(?: me)?|goes)(?: (?:in|on) \w+(?: \w+){0,2})?$/i;
const REWORKS =
  /\b(?:translate|proofread|rewrite|reword|rephrase|paraphrase|summari[sz]e|polish|critique|grammar|typos|(?:reply|respond) to|(?:in|into|to) (?:French|Spanish|German|Italian|Portuguese|Dutch|Japanese|Chinese|English)|how (?:do|would) (?:i|you) say|fictional|(?:example|sample) (?:input|text|sentence))\b/i;
/** "My cousin's bio:", "From a client:" */
const ANOTHERS = /(?<!\b(?:it|that|here|what|there))['’]s \w+$|\bfrom (?:my|a|an|our) \w+(?: \w+)?$/i;
const OWN_WORDS = /\b(?:remember|about (?:me|myself|us)|context|background)\b/i;

/** Where in a line the speaker hands over to a draft or to someone else's words, if they do. */
function handOver(line: string): number | undefined {
  for (const match of line.matchAll(/:(?=\s|$)/g)) {
    const before = line.slice(Math.max(0, match.index - 160), match.index);
    if (OWN_WORDS.test(before) || CUES.rules.test(`${before.toLowerCase()}:`)) continue;
    const sentence = before.split(/[.!?] /).at(-1) ?? '';
    const endsLine = match.index >= line.trimEnd().length - 1;
    const isOthers =
      ANOTHERS.test(sentence) && /^\s*(?:I|my)\b/i.test(line.slice(match.index + 1, match.index + 8));
    if (
      REWORKS.test(before) ||
      isOthers ||
      (PASTING.test(sentence) && (endsLine || POINTS_AHEAD.test(sentence)))
    )
      return match.index;
  }
  const ending = line.slice(-120);
  return REWORKS.test(ending) && POINTS_AHEAD.test(ending) && !ending.includes('"') ? line.length : undefined;
}

/** The stretches of a message that its speaker says in their own voice. */
export function proseOf(text: string): Passage[] {
  const passages: Passage[] = [];
  let fenced = false;
  /** `awaited` until the pasted words begin. If they come marked off, the speaker's own resume after them. */
  let paste: 'none' | 'awaited' | 'running' = 'none';

  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    if (!line.trim()) continue;
    const isFence = FENCE.test(line);
    if (isFence && !/```.+```/.test(line) && (!line.includes('---') || paste === 'awaited' || fenced))
      fenced = !fenced;
    if (isFence || fenced || !isProse(line)) {
      if (paste === 'awaited') paste = /^\w+: /.test(line) && !/Error/.test(line) ? 'running' : 'none';
      continue;
    }
    if (paste === 'awaited' && /^\s*["“].*["”]\s*$/.test(line)) paste = 'none';
    else if (paste !== 'none') paste = 'running';
    if (paste === 'running') continue;

    const cut = handOver(line);
    const pasted = cut === undefined ? '' : line.slice(cut + 1).trim();
    const isQuoted = /^["“'‘`]/.test(pasted);
    if (cut !== undefined && !isQuoted) paste = pasted ? 'running' : 'awaited';

    const start = index + (BULLET.exec(line)?.[0].length ?? 0);
    const end =
      index +
      Math.min(
        cut === undefined || isQuoted ? line.length : cut,
        ATTACHMENT.exec(line)?.index ?? line.length,
      );
    const previous = passages.at(-1);
    if (previous && isWrapped(text, previous, start)) previous.end = end;
    else passages.push({ start, end });
  }
  return passages;
}

/** Whether a line break only wraps a sentence, as an editor or a mail program does. */
function isWrapped(text: string, previous: Passage, next: number): boolean {
  const continues = /(?:,|\b(?:the|a|an|of|to|in|on|at|for|with|and|my|our|is|are))$/.test(
    text.slice(Math.max(previous.start, previous.end - 6), previous.end),
  );
  return continues && next - previous.end <= 2 && previous.end - previous.start >= 40;
}
