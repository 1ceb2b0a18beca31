import { limits } from '../../memory/limits.js';
import { readLines, TOO_LONG } from '../text/lines.js';
import { DIRECTION_MARKS, plain } from '../times/written-time.js';
import { damage, type Format, type Item, type SkipReason, skip } from './format.js';
import { isPlaceholder, withoutAttachment, withoutEditedMark, withoutMediaMark } from './whatsapp-marks.js';

const DATE = String.raw`\p{Nd}{1,4}[./-] ?\p{Nd}{1,2}[./-] ?\p{Nd}{1,4}\.?`;
const CLOCK = String.raw`\p{Nd}{1,2}[:.]\p{Nd}\p{Nd}(?:[:.]\p{Nd}\p{Nd})?`;
const WORDS = String.raw`[\p{L}\p{M}\s.,،]{0,20}?`;
const STAMP = `${DATE}${WORDS}${CLOCK}${WORDS}|${CLOCK}${WORDS}${DATE}`;
const HEADER = new RegExp(String.raw`^\s{0,8}(?:\[(${STAMP})\]:?\s?|(${STAMP})(?:\s[-–]|:)\s)`, 'u');
const HEADER_LENGTH = 100;

interface Posted {
  at: string;
  where: string;
  text: string;
  /** Android parts the time from the sender with a dash. */
  isAndroid: boolean;
  /** iOS begins the line of a message with a picture or a file with a direction mark. */
  hasMedia: boolean;
}

export const whatsapp: Format = {
  name: 'whatsapp',
  description: 'a WhatsApp chat',
  hasParticipants: true,
  matchesText({ head }) {
    const lines = head.trimStart().split('\n', 200);
    const posts = lines.map(readHeader);
    const first = posts.findIndex((post) => post !== undefined);
    return first !== -1 && first < 6 && (first === 0 || posts.some((post) => post?.rest.includes(': ')));
  },
  async *read(file) {
    const conversation = chatName(file.source.name);
    let post: Posted | undefined;
    for await (const { number, text } of readLines(file.chunks())) {
      if (text === undefined) {
        yield damage(`line ${number}`, TOO_LONG);
        continue;
      }
      const header = readHeader(text);
      if (header && post) yield readPost(post, conversation);
      if (header)
        post = {
          at: header.at,
          where: `line ${number}`,
          text: header.rest.trimEnd(),
          isAndroid: header.isAndroid,
          hasMedia: text.startsWith('\u200e'),
        };
      else if (!post) yield skip('not dialogue', Number(text.trim() !== ''));
      // Past the limit the message is refused, so the rest of it need not be held.
      else if (post.text.length <= 2 * limits.message) post.text += `\n${text.trimEnd()}`;
    }
    if (post) yield readPost(post, conversation);
  },
};

function readHeader(line: string): { at: string; rest: string; isAndroid: boolean } | undefined {
  const start = line.slice(0, HEADER_LENGTH);
  const match = HEADER.exec(start.replace(DIRECTION_MARKS, ''));
  if (!match) return undefined;
  // The marks after the header are kept, because they tell iOS's own words from the sender's.
  let end = 0;
  for (let length = 0; length < match[0].length; end += 1)
    if (start[end]?.search(DIRECTION_MARKS) === -1) length += 1;
  return {
    at: plain(match[1] ?? match[2] ?? ''),
    rest: line.slice(end),
    isAndroid: /\s[-–]\s$/.test(match[0]),
  };
}

function readPost({ at, where, text, isAndroid, hasMedia }: Posted, conversation: string | undefined): Item {
  const skipped = (reason: SkipReason): Item => ({ ...skip(reason), at, where });
  const [, author, rest = ''] = /^([^\n]{1,100}?):(?:[^\S\n]|(?=\n)|$)(.*)/s.exec(text) ?? [];
  // A notice can quote a colon: Ana changed the subject to "Trip: day 1".
  if (author === undefined || /\s["“„«][^"”“»]*$/.test(author)) return skipped('system notice');
  const body = rest.trimEnd();
  const unmarked = hasMedia && !isAndroid ? withoutMediaMark(body) : withoutEditedMark(body);
  const words = withoutAttachment(unmarked.replace(DIRECTION_MARKS, '')).trim();
  if (body === '') return skipped('no text');
  if (words === '' || isPlaceholder(words, { isMarked: body.startsWith('\u200e'), isAndroid }))
    return skipped('media or deleted');
  const name = author.replace(DIRECTION_MARKS, '').replace(/\s+/g, ' ').replace(/^~ ?/, '').trim();
  return { type: 'entry', where, conversation, role: 'user', name: name || undefined, text: words, at };
}

/** WhatsApp names the file, or its ZIP, after the chat. That outlasts the oldest messages, which exports drop. */
function chatName(path: string): string | undefined {
  const [file = '', container = ''] = path.split(/[\\/]/).reverse();
  const name = (file === '_chat.txt' ? container : file).replace(/(?: ?\(\d+\))?(?:\.(?:txt|zip))?$/i, '');
  return /whatsapp/i.test(name) && /\s/.test(name) ? plain(name) : undefined;
}
