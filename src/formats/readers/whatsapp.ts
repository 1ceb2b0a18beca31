import { limits } from '../../memory/limits.js';
import { readLines, TOO_LONG } from '../text/lines.js';
import { DIRECTION_MARKS, normalise } from '../times.js';
import { damage, type Format, type ImportItem, type SkipReason, skip } from './format.js';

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
  /** Android separates the time from the sender with a dash. */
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
  // Keep the direction marks after the header, since they distinguish the app's text from the sender's.
  let end = 0;
  for (let length = 0; length < match[0].length; end += 1)
    if (start[end]?.search(DIRECTION_MARKS) === -1) length += 1;
  return {
    at: normalise(match[1] ?? match[2] ?? ''),
    rest: line.slice(end),
    isAndroid: /\s[-–]\s$/.test(match[0]),
  };
}

function readPost(
  { at, where, text, isAndroid, hasMedia }: Posted,
  conversation: string | undefined,
): ImportItem {
  const skipped = (reason: SkipReason): ImportItem => ({ ...skip(reason), at, where });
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

/**
 * The chat's name, from its file or ZIP. It is a stabler id than the first message, since exports drop old messages.
 */
function chatName(path: string): string | undefined {
  const [file = '', container = ''] = path.split(/[\\/]/).reverse();
  const name = (file === '_chat.txt' ? container : file).replace(/(?: ?\(\d+\))?(?:\.(?:txt|zip))?$/i, '');
  return /whatsapp/i.test(name) && /\s/.test(name) ? normalise(name) : undefined;
}

// The placeholders that the app writes in place of a message, in the phone's language.

/** Android's placeholder for media is in angle brackets in every language. The pattern excludes typed HTML tags. */
const BRACKETED = /^<(?![\w/!-]+>|\w+ [\w-]+=)[^<>]{2,160}>$/;
const OMITTED =
  /^(?:\p{L}+ ){1,3}(?:omitted|weggelassen|omitid[oa]|ocultad[oa]|absente?|omise?|omess[oa]|weggelaten|отсутствует)$/iu;
const IN_ENGLISH = /^(?:null|(?:image|video|audio|sticker|gif|document|contact card) omitted)$/i;

const DELETED = new Set(
  `this message was deleted|you deleted this message
  se eliminó este mensaje|eliminaste este mensaje|este mensaje fue eliminado
  diese nachricht wurde gelöscht|du hast diese nachricht gelöscht
  ce message a été supprimé|vous avez supprimé ce message
  mensagem apagada|esta mensagem foi apagada|essa mensagem foi apagada|você apagou esta mensagem|você apagou essa mensagem
  questo messaggio è stato eliminato|hai eliminato questo messaggio
  dit bericht is verwijderd|je hebt dit bericht verwijderd|u hebt dit bericht verwijderd
  ta wiadomość została usunięta|usunięto tę wiadomość
  bu mesaj silindi|bu mesajı sildiniz
  pesan ini telah dihapus|pesan ini dihapus|anda menghapus pesan ini
  данное сообщение удалено|это сообщение удалено|вы удалили данное сообщение|вы удалили это сообщение
  تم حذف هذه الرسالة|لقد حذفت هذه الرسالة|הודעה זו נמחקה|מחקת את ההודעה הזו
  このメッセージは削除されました|这条消息已被删除|此訊息已刪除|삭제된 메시지입니다`.split(/\||\n +/),
);

const LAST_BRACKETS = /(\u200e?)<([^<>\n]{2,160})>$/;
const EDITED =
  /edit|bearbeit|modifi|bewerk|edytow|düzenlen|redig|измен|редакт|تعديل|נערכה|編集|编辑|編輯|수정/i;

const FILE_LINE = /^([^\n]{1,200}\.\w{2,5}) \(([^()\n]{1,40})\)(?:\n|$)/;
const MEDIA_NAME = /^[A-Z]{3}-(?:\d{8}-WA)?\d{4}/;
const ATTACHED =
  /file attached|adjunt|anexad|angehängt|fichier joint|allegat|bijgevoegd|terlampir|załącz|ekli|файл|مرفق|מצורף|添付|附件|첨부/i;

/** iOS begins its placeholders with a direction mark. On Android, such a mark was more likely typed or pasted. */
function isPlaceholder(
  words: string,
  { isMarked, isAndroid }: { isMarked: boolean; isAndroid: boolean },
): boolean {
  if (isMarked && (!isAndroid || OMITTED.test(words))) return true;
  return (
    BRACKETED.test(words) || IN_ENGLISH.test(words) || DELETED.has(words.toLowerCase().replace(/[.。]$/, ''))
  );
}

function withoutEditedMark(body: string): string {
  const [mark, direction, words = ''] = LAST_BRACKETS.exec(body.slice(-200)) ?? [];
  return mark && (direction || EDITED.test(words)) ? body.slice(0, -mark.length) : body;
}

/** Removes the media placeholder that iOS puts after a caption, following a direction mark. */
function withoutMediaMark(body: string): string {
  const mark = body.indexOf('\u200e', body.lastIndexOf('\n') + 1);
  return mark === -1 ? body : body.slice(0, mark);
}

/** Android names an attached file on the line above its caption. */
function withoutAttachment(words: string): string {
  const [line, name = '', note = ''] = FILE_LINE.exec(words) ?? [];
  return line && (MEDIA_NAME.test(name) || ATTACHED.test(note)) ? words.slice(line.length) : words;
}
