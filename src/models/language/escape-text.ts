/** Local servers read a chat template's control tokens, such as `<|im_end|>`, even in a message's text. */
const CONTROL_TOKEN = /<(?=[|｜][^\s<>]{1,40}>|[^\s<>|]{1,40}\|>|(?:bos|eos|\/s|(?:start|end)_of_turn)>)/g;

/** Text for a format that has one record to a line. It can neither start a record nor end the model's turn. */
export function oneLine(text: string): string {
  return text
    .split(/[\n\v\f\r\u0085\u2028\u2029]+/)
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ')
    .replace(CONTROL_TOKEN, '< ');
}

/** Text for the inside of an XML tag, which it can't close. */
export function escapeXml(text: string): string {
  return text
    .replace(/&(?=#?\w{1,8};)/g, '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

/** Models quote what they were shown, escapes included. */
export function unescapeXml(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}
