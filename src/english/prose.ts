import { ABBREVIATIONS, CUES, PASTING, ROLE_PLAY } from './grammar.js';

export interface Passage {
  start: number;
  end: number;
}

/** A line that opens or closes a block of code or pasted text. */
export const FENCE = /^\s*(?:```|~~~|""")/;
const DASHES = /^\s*-{3,}\s*$/;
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

/** Judged by its start, which may have a few symbols and no more. */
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

/** How much of a line before a colon, or at its end, is searched for a hand-over. */
const REACH = { colon: 160, ending: 120 };

/** Where in a line the speaker hands over to a draft or to someone else's words, if they do. */
function handOver(line: string): number | undefined {
  for (const { index } of line.matchAll(/:(?=\s|$)/g))
    if (introducesPaste(line.slice(Math.max(0, index - REACH.colon), index), line.slice(index + 1)))
      return index;
  const ending = line.slice(-REACH.ending);
  return REWORKS.test(ending) && POINTS_AHEAD.test(ending) && !ending.includes('"') ? line.length : undefined;
}

/** Judges a colon by the text on each side of it. */
function introducesPaste(before: string, after: string): boolean {
  if (OWN_WORDS.test(before) || CUES.rules.test(`${before.toLowerCase()}:`)) return false;
  const sentence = before.split(/[.!?] /).at(-1) ?? '';
  const isAnothers = ANOTHERS.test(sentence) && /^\s{0,6}(?:I|my)\b/i.test(after);
  const isShown = PASTING.test(sentence) && (!/\S/.test(after) || POINTS_AHEAD.test(sentence));
  return REWORKS.test(before) || isAnothers || isShown;
}

/** The stretches of a message that its speaker says in their own voice. */
export function proseOf(text: string): Passage[] {
  const passages: Passage[] = [];
  let isFenced = false;
  /** Set from a hand-over until the pasted words begin. If they come marked off, the speaker's own resume after them. */
  let awaitsPaste = false;
  /** Where the pasted paragraph has got to. It runs to the next blank line, whatever its later lines look like. */
  let pastedTo = Number.NEGATIVE_INFINITY;
  /** The last line of prose, and where it ended. */
  let above = { line: '', end: Number.NEGATIVE_INFINITY };

  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    if (!line.trim()) continue;
    const follows = (end: number): boolean => index - end === 1 || (index - end === 2 && text[end] === '\r');
    const isWrapped = follows(above.end) && isHardWrap(above.line, line, { isTyped: true });
    const isFence = FENCE.test(line) || DASHES.test(line);
    // A rule of dashes fences only what was announced.
    if (isFence && !/```.+```/.test(line) && (!line.includes('---') || awaitsPaste || isFenced))
      isFenced = !isFenced;
    const isMarkedOff = isFence || isFenced || !isProse(isWrapped ? line.trimStart() : line);
    const isQuoted = /^\s*["“].*["”]\s*$/.test(line);
    if (awaitsPaste && (isMarkedOff ? isMailHeader(line) : !isQuoted)) break;
    const isPasted = !isFence && !isFenced && (follows(pastedTo) || (awaitsPaste && !follows(above.end)));
    awaitsPaste = false;
    if (isPasted) pastedTo = index + line.length;
    if (isMarkedOff || isPasted || (isQuoted && above.line.trimEnd().endsWith(':'))) continue;

    const cut = handOver(line);
    const pasted = cut === undefined ? undefined : line.slice(cut + 1).trim();
    const isUnquoted = pasted !== undefined && !/^["“'‘`]/.test(pasted);
    const start = index + (BULLET.exec(line)?.[0].length ?? 0);
    const end =
      index +
      Math.min((isUnquoted ? cut : undefined) ?? line.length, ATTACHMENT.exec(line)?.index ?? line.length);
    const previous = passages.at(-1);
    if (previous && isWrapped) previous.end = end;
    else passages.push({ start, end });
    above = { line, end };

    if (isUnquoted && pasted) break;
    awaitsPaste = isUnquoted;
  }
  return passages;
}

function isMailHeader(line: string): boolean {
  return /^\w+: /.test(line) && !line.includes('Error');
}

const LIST_ITEM = /^\s*(?:[-*•+]|\d{1,3}[.)])\s/;
const LABELLED = /^\s*[*_]*[\p{L}\p{N}][\p{L}\p{N} _-]{0,30}[*_]*::?[*_]*\s/u;
const SENTENCE_END = /[.!?:;。！？][)"'”’*_`]*$|\\$/;
/** No sentence ends in one of these. */
const OPEN_ENDING = /(?:,|\b(?:the|a|an|of|to|in|on|at|for|with|and|or|my|our|is|are))$/;

/** Editors wrap at 60 columns or more, and a long word may leave a line some way short of that. */
const WRAPPED_LENGTH = { afterOpenEnding: 40, otherwise: 60 };

/**
 * Whether a line break only wraps a sentence, as an editor or a mail program does. `next` keeps its indentation.
 * In a typed message a small letter proves little, since people begin sentences with one.
 */
export function isHardWrap(line: string, next: string, { isTyped }: { isTyped: boolean }): boolean {
  const ending = line.slice(-20).trimEnd();
  if (LIST_ITEM.test(next) || LABELLED.test(next.slice(0, 80)) || SENTENCE_END.test(ending)) return false;
  const isHanging = /^\s/.test(next) && (LIST_ITEM.test(line.slice(0, 40)) || /^\s/.test(line));
  if (isHanging) return true;
  const isFull = line.length >= WRAPPED_LENGTH.otherwise;
  const beginsSmall = /^\s*(?!i\b)\p{Ll}/u.test(next);
  if (OPEN_ENDING.test(ending)) return !isTyped || line.length >= WRAPPED_LENGTH.afterOpenEnding;
  return isTyped ? isFull && beginsSmall : isFull || beginsSmall;
}

/** Chat often goes on in lower case, so any full stop before a space counts. */
const BREAK = /(?<=[.!?…]["'”)]?)\s+|(?<=[。！？])|(?<!\s\s)\s*\n\s*/g;

export function sentenceStretches(text: string): { start: number; end: number }[] {
  const stretches: { start: number; end: number }[] = [];
  let start = 0;
  const close = (end: number): void => {
    if (/[\p{L}\p{N}]/u.test(text.slice(start, end))) stretches.push({ start, end });
  };
  for (const { 0: gap, index } of text.matchAll(BREAK)) {
    const word = text.slice(Math.max(start, index - 8), index).match(/([\w.]+)\.$/)?.[1] ?? '';
    const isInitial = /^(?:[A-Z]\.)*[A-HJ-Z]$/.test(word);
    if (gap === ' ' && (isInitial || ABBREVIATIONS.has(word.toLowerCase()))) continue;
    close(index);
    start = index + gap.length;
  }
  close(text.length);
  return stretches;
}

/** Whether a message declares a role-play, so that what follows is fiction. */
export function beginsGame(opening: string): boolean {
  return ROLE_PLAY.declared.test(opening.toLowerCase().replace(/\blet['’]?s\b/, 'let us'));
}
