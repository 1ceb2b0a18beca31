/** A query of up to this many characters is used as it is. */
const LONGEST_WHOLE = 400;

/** How many characters at each end of a long query are searched, since people ask before or after what they paste. */
const EDGE = 2_000;

const FENCED = /```[\s\S]*?```/g;
const SENTENCE_END = /(?<=[.!?]["')]?)\s+|(?<=[。！？])|\n+/;
const ASKS = /[?？؟]["')]?$/;
const REQUESTS =
  /^(?:please|what|when|where|which|who|why|how|can|could|do|does|did|is|are|tell|remind|show|find|explain|help|fix)\b/i;

/** What a person is asking, without the log, code or document that they pasted around it. */
export function questionIn(query: string): string {
  if (query.length <= LONGEST_WHOLE) return query.trim();
  const text = query.replace(FENCED, '\n').trim() || query;
  const edges = text.length > 2 * EDGE ? `${text.slice(0, EDGE)}\n${text.slice(-EDGE)}` : text;
  const sentences = edges.split(SENTENCE_END).flatMap((sentence) => sentence.trim() || []);
  const prose = sentences.filter(isProse);

  const asking = prose.filter((sentence) => ASKS.test(sentence) || REQUESTS.test(sentence));
  const last = asking.at(-1) ?? prose.at(-1);
  if (last === undefined) return text.slice(-LONGEST_WHOLE).trim();

  // A short question such as "Why does it fail?" also gets the sentence before it, unless that was pasted.
  const before = sentences[sentences.lastIndexOf(last) - 1];
  const lead = before !== undefined && last.length < 40 && isProse(before) && !repeats(before, sentences);
  return (lead ? `${before} ${last}` : last).slice(-LONGEST_WHOLE);
}

/** Whether a sentence is mostly letters. Logs and code are mostly numbers, paths and punctuation. */
function isProse(sentence: string): boolean {
  if (/^(?:[[<{$#]|\d+[-:/]|[A-Z]{4,}\b|at \S+ \()/.test(sentence)) return ASKS.test(sentence);
  const letters = sentence.match(/[\p{L}\p{M} ',]/gu)?.length ?? 0;
  return letters >= sentence.length * (ASKS.test(sentence) ? 0.6 : 0.8);
}

/** Whether several sentences start as this one does, which suggests that they are lines of a log. */
function repeats(sentence: string, all: string[]): boolean {
  return all.filter((other) => other.startsWith(sentence.slice(0, 8))).length > 2;
}

export function asksWhen(question: string): boolean {
  return /^\W*(?:since )?when\b|\bwhen (?:did|do|does|is|was|were|will|are)\b|\b(?:what|which) (?:date|day|time|week|month|year)\b|\bhow (?:long|many (?:days|weeks|months|years))\b/i.test(
    question,
  );
}

export function asksHowMany(question: string): boolean {
  return /\bhow (?:many|much|old|often|long)\b/i.test(question);
}

/** Whether it asks for a plural, as in "which books did", "what are" and "list". */
export function asksForSeveral(question: string): boolean {
  return /^(?:list|name|(?:what|which|who) (?:are|were))\b|\b(?:what|which|how many) (?:[\w-]+ ){0,3}[a-z]+[^su\W]s (?:are|were|do|does|did|has|have|had|can|will|of)\b/i.test(
    question,
  );
}

/** Whether it is about what the assistant said, rather than what the person did. */
export function asksWhatAssistantSaid(question: string): boolean {
  return /\b(?:did|had|have) you\b|\byou(?:'ve|'d| had| have)? (?:\w+ed|said|told|gave|wrote|made|came up)\b|\byour (?:\w+ )?(?:advice|answer|suggestion|recommendation)s?\b/i.test(
    question,
  );
}

export function asksAboutFuture(question: string): boolean {
  return /\b(?:will|going to|upcoming|planned|scheduled|due)\b/i.test(question);
}

const AGREEING: Record<string, string> = { does: 'do', has: 'have', is: 'am' };

/** A question as the person whom it names would put it: "Where does Ana take her dog?" becomes "Where do I take my dog?". */
export function inFirstPerson(question: string, isName: (word: string) => boolean): string {
  const marked = question.replace(
    /([\p{L}\p{N}]+)(['’]s\b)?/gu,
    (whole, word: string, possessive?: string) => {
      if (!isName(word)) return whole;
      return possessive ? 'my' : 'I';
    },
  );
  if (marked === question) return question;
  return (
    marked
      // A full name, or "the user", has left a word too many.
      .replace(/\b(?:(?:I|the) )+(I|my)\b/g, '$1')
      .replace(/\b(?:does|has|is)(?= I\b)/, (verb) => AGREEING[verb] as string)
      .replace(/\b(?:his|her)\b/g, 'my')
      .replace(/\bs?he\b/g, 'I')
  );
}
