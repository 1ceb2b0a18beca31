import { ABBREVIATIONS, ROLE_PLAY } from './grammar.js';

export interface ProseRun {
  start: number;
  end: number;
}

/** A line that opens or closes a block of code or pasted text. */
export const FENCE = /^\s*(?:```|~~~|""")/;
const DASHES = /^\s*-{3,}\s*$/;
const BULLET = /^\s*(?:[-*•+]|\d{1,3}[.)])\s+(?:\[[ x]\]\s+)?/;

/** A note that a program adds to the end of a line: "[image: a dog]". */
const ATTACHMENT = /\[[\w ]{1,30}:[^[\]]*\]\s*$/;

/** Lines that are not the speaker's prose: quotations, tables, markup, logs, stack traces, shell sessions and code. */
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

/** Whether a line is prose. Only its start is checked, for the patterns above and for too many code symbols. */
function isProse(line: string): boolean {
  const head = line.slice(0, 300).replace(/`[^`]*`/g, 'code');
  const symbols = head.match(/[{}[\]<>=|\\^;]/g)?.length ?? 0;
  return symbols <= 2 + head.length / 25 && !NOT_PROSE.some((pattern) => pattern.test(head));
}

/** Words that introduce pasted text: a draft, a forwarded message or material to work on. */
const PASTING =
  /\b(?:translate|proofread|rewrite|reword|rephrase|paraphrase|summari[sz]e|edit|polish|critique|grammar|draft|reply|respond|wrote|writes|written|sent|says|said|texted|posted|forwarded|received|e-?mail|message|letter|review|essay|story|poem|lyrics|script|paragraph|sentence|passage|excerpt|article|post|tweet|bio|profile|ticket|issue|transcript|quote|line|text|template|example|sample|output|error|logs?)\b/i;

/** Words that refer to text which follows. */
const POINTS_AHEAD =
  /\b(?:this|these|following|below|here)\b|\b(?:wrote|writes|says?|said|reads|texted|posted|sent(?: me)?|goes)(?: (?:in|on) \w+(?: \w+){0,2})?$/i;
/** A request to translate, edit or answer some text. */
const EDIT_REQUEST =
  /\b(?:translate|proofread|rewrite|reword|rephrase|paraphrase|summari[sz]e|polish|critique|grammar|typos|(?:reply|respond) to|(?:in|into|to) (?:French|Spanish|German|Italian|Portuguese|Dutch|Japanese|Chinese|English)|how (?:do|would) (?:i|you) say|fictional|(?:example|sample) (?:input|text|sentence))\b/i;
/** Attributes what follows to someone else, as in "My cousin's bio:" or "From a client:". */
const ATTRIBUTION = /(?<!\b(?:it|that|here|what|there))['’]s \w+$|\bfrom (?:my|a|an|our) \w+(?: \w+)?$/i;
/** These two say that what follows is about the speaker, or lists their own rules, so it doesn't count as pasted. */
const OWN_WORDS = /\b(?:remember|about (?:me|myself|us)|context|background)\b/i;
const OWN_RULES =
  /\b(?:rules?|conventions?|guidelines?|policy|preferences|standing instructions?)\b(?: \w+){0,4} ?[:.]/;

/** How many characters before a colon, or at the end of a line, are searched for words that introduce pasted text. */
const LOOKBEHIND = { colon: 160, ending: 120 };

/** The offset at which a line introduces pasted text, such as a draft or someone else's words. */
function pasteOffset(line: string): number | undefined {
  for (const { index } of line.matchAll(/:(?=\s|$)/g))
    if (introducesPaste(line.slice(Math.max(0, index - LOOKBEHIND.colon), index), line.slice(index + 1)))
      return index;
  const ending = line.slice(-LOOKBEHIND.ending);
  return EDIT_REQUEST.test(ending) && POINTS_AHEAD.test(ending) && !ending.includes('"')
    ? line.length
    : undefined;
}

/** Whether the colon between `before` and `after` introduces pasted text. */
function introducesPaste(before: string, after: string): boolean {
  if (OWN_WORDS.test(before) || OWN_RULES.test(`${before.toLowerCase()}:`)) return false;
  const sentence = before.split(/[.!?] /).at(-1) ?? '';
  const isAttributed = ATTRIBUTION.test(sentence) && /^\s{0,6}(?:I|my)\b/i.test(after);
  const isShown = PASTING.test(sentence) && (!/\S/.test(after) || POINTS_AHEAD.test(sentence));
  return EDIT_REQUEST.test(before) || isAttributed || isShown;
}

/** The ranges of a message that are the speaker's own prose, leaving out code, logs, quotations and pasted text. */
export function proseOf(text: string): ProseRun[] {
  const passages: ProseRun[] = [];
  let isFenced = false;
  /** Pasted text was introduced and has not begun. If it is fenced or quoted, prose resumes after it. */
  let awaitsPaste = false;
  /** The end of the last pasted line. A pasted paragraph runs to the next blank line, even if it looks like prose. */
  let pastedTo = Number.NEGATIVE_INFINITY;
  /** The last line of prose, and where it ended. */
  let above = { line: '', end: Number.NEGATIVE_INFINITY };

  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    if (!line.trim()) continue;
    const follows = (end: number): boolean => index - end === 1 || (index - end === 2 && text[end] === '\r');
    const isWrapped = follows(above.end) && isHardWrap(above.line, line, { isTyped: true });
    const isFence = FENCE.test(line) || DASHES.test(line);
    // A line of dashes counts as a fence only around pasted text that was introduced.
    if (isFence && !/```.+```/.test(line) && (!line.includes('---') || awaitsPaste || isFenced))
      isFenced = !isFenced;
    const isMarkedOff = isFence || isFenced || !isProse(isWrapped ? line.trimStart() : line);
    const isQuoted = /^\s*["“].*["”]\s*$/.test(line);
    if (awaitsPaste && (isMarkedOff ? isMailHeader(line) : !isQuoted)) break;
    const isPasted = !isFence && !isFenced && (follows(pastedTo) || (awaitsPaste && !follows(above.end)));
    awaitsPaste = false;
    if (isPasted) pastedTo = index + line.length;
    if (isMarkedOff || isPasted || (isQuoted && above.line.trimEnd().endsWith(':'))) continue;

    const cut = pasteOffset(line);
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
/** A line that ends in a comma or one of these words stops in mid-sentence. */
const OPEN_ENDING = /(?:,|\b(?:the|a|an|of|to|in|on|at|for|with|and|or|my|our|is|are))$/;

/** The shortest line that may have been wrapped. Editors wrap at 60 columns or more, and earlier before a long word. */
const WRAPPED_LENGTH = { afterOpenEnding: 40, otherwise: 60 };

/**
 * Whether a line break is only word wrapping, as added by an editor or a mail program. Pass `next` with its
 * indentation. In a typed message, lower case at the start of `next` is weak evidence, since people start sentences
 * that way.
 */
export function isHardWrap(line: string, next: string, { isTyped }: { isTyped: boolean }): boolean {
  const ending = line.slice(-20).trimEnd();
  if (LIST_ITEM.test(next) || LABELLED.test(next.slice(0, 80)) || SENTENCE_END.test(ending)) return false;
  const isHanging = /^\s/.test(next) && (LIST_ITEM.test(line.slice(0, 40)) || /^\s/.test(line));
  if (isHanging) return true;
  const isFull = line.length >= WRAPPED_LENGTH.otherwise;
  const startsInLowerCase = /^\s*(?!i\b)\p{Ll}/u.test(next);
  if (OPEN_ENDING.test(ending)) return !isTyped || line.length >= WRAPPED_LENGTH.afterOpenEnding;
  return isTyped ? isFull && startsInLowerCase : isFull || startsInLowerCase;
}

/** A sentence boundary. It doesn't require a capital letter after it, because chat is often in lower case. */
const BREAK = /(?<=[.!?…]["'”)]?)\s+|(?<=[。！？])|(?<!\s\s)\s*\n\s*/g;

/** The range of each sentence in a text. A full stop after an initial or an abbreviation doesn't end one. */
export function sentenceStretches(text: string): ProseRun[] {
  const ranges: ProseRun[] = [];
  let start = 0;
  const close = (end: number): void => {
    if (/[\p{L}\p{N}]/u.test(text.slice(start, end))) ranges.push({ start, end });
  };
  for (const { 0: gap, index } of text.matchAll(BREAK)) {
    const word = text.slice(Math.max(start, index - 8), index).match(/([\w.]+)\.$/)?.[1] ?? '';
    const isInitial = /^(?:[A-Z]\.)*[A-HJ-Z]$/.test(word);
    if (gap === ' ' && (isInitial || ABBREVIATIONS.has(word.toLowerCase()))) continue;
    close(index);
    start = index + gap.length;
  }
  close(text.length);
  return ranges;
}

/** Whether a message declares a role-play, so that what follows is fiction. */
export function beginsGame(opening: string): boolean {
  return ROLE_PLAY.declared.test(opening.toLowerCase().replace(/\blet['’]?s\b/, 'let us'));
}
