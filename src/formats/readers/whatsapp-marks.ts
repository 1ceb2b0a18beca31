// What the app writes where a person's words would be. It follows the phone's language.

/** Android's stand-in for media is in angle brackets in every language. A typed tag is one ASCII word. */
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

/** iOS begins its own words with a direction mark. On Android that is more likely to have been typed or pasted. */
export function isPlaceholder(
  words: string,
  { isMarked, isAndroid }: { isMarked: boolean; isAndroid: boolean },
): boolean {
  if (isMarked && (!isAndroid || OMITTED.test(words))) return true;
  return (
    BRACKETED.test(words) || IN_ENGLISH.test(words) || DELETED.has(words.toLowerCase().replace(/[.。]$/, ''))
  );
}

export function withoutEditedMark(body: string): string {
  const [mark, direction, words = ''] = LAST_BRACKETS.exec(body.slice(-200)) ?? [];
  return mark && (direction || EDITED.test(words)) ? body.slice(0, -mark.length) : body;
}

/** iOS puts its word for a picture after the caption, behind a direction mark. */
export function withoutMediaMark(body: string): string {
  const mark = body.indexOf('\u200e', body.lastIndexOf('\n') + 1);
  return mark === -1 ? body : body.slice(0, mark);
}

/** Android names an attached file on the line above its caption. */
export function withoutAttachment(words: string): string {
  const [line, name = '', note = ''] = FILE_LINE.exec(words) ?? [];
  return line && (MEDIA_NAME.test(name) || ATTACHED.test(note)) ? words.slice(line.length) : words;
}
