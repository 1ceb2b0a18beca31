import type { Range } from '../sentences.js';
import { isLiteral, isMixed, isName, isOpaque, isRandom, isStrong } from './secret-values.js';

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

/** Stems of the word for a password, in languages that add endings or particles to it. */
const FOREIGN_PASSWORD = anyOf(String.raw`
  passwort kennwort wachtwoord mot\sde\spasse contrase[ñn]a contrasenya senha palavra-passe lösenord passord
  adgangskode salasana has[łl]o heslo jelsz[óa] parol[aă] şifre lozinka kata\ssandi mật\skhẩu парол κωδικό
  סיסמ كلمة\s(?:المرور|السر) رمز\sعبور पासवर्ड รหัสผ่าน 密码 密碼 口令 パスワード 暗証番号 비밀번호`);
const PASSWORD = String.raw`(?:pass[ _-]?(?:word|wd|phrase|code)|pwd|${FOREIGN_PASSWORD}[\p{L}\p{M}]{0,4}?)`;

const KEY = `(?:secret|credentials?|${anyOf(`
  api access private secret auth account signing encryption master licen[cs]e client app subscription`)}[ _-]?key)`;

/** Also a word of design, currencies and language models, so that it is the weakest cue. */
const TOKEN = 'token';

/** A name goes on after its cue, as `SECRET_KEY_BASE` does, unless it then names something about the secret. */
const REST_OF_NAME = String.raw`[\w-]{0,40}(?<!id|name|ur[il]|arn|file|path|type|ref|version)`;

/** What ends a name in JSON, code or Markdown, and the sign after it. */
const ASSIGN = String.raw`["'\x60*\]]{0,3}[ \t]{0,40}(?::=|=>|[:=：])[*]{0,2}[ \t]{0,40}`;

/** As in a shell, a query, a string in code or XML, where what follows is a value and never the rest of a sentence. */
const ASSIGN_LITERAL = String.raw`(?:=(?![=>])|${ASSIGN}(?=["'])|>(?=[^<\n]{1,200}</))`;

const OF = anyOf('for to of on für zum vom pour du de del para da do per di voor för dla для от');
const IS = anyOf('is was ist lautet est es era é è är er to je jest este adalah là это היא هي [-–—]');
const SAID = String.raw`(?:${ASSIGN}|(?: ${OF}(?: \S{1,40}){1,4}?)?(?: ${IS}(?: now)?:?|:) | |\s?[是为為はが]\s?)`;

/** The options of a command, up to the one that takes a password. */
const options = (command: string): string => String.raw`\b${command}\b(?:[^\n]|(?<=\\)\n){0,300}?\s`;

const isUnnamed = (test: (value: string) => boolean) => (value: string) => test(value) && !isName(value);

/** What leads up to a credential, and what the value there must look like to be taken for one. */
const PLACES: { lead: RegExp; isSecret: (value: string) => boolean }[] = [
  place(`${options('curl')}(?:-[uU] ?|--(?:proxy-)?user[ =])["']?[^\\s:]{0,100}:`, isLiteral, 'g'),
  place(`${options('(?:mysql[a-z]*|mariadb)')}-p(?!\\d+:\\d)`, isLiteral, 'g'),
  place(`(?:${options('(?:sshpass|docker login)')}-p|${options('redis-cli')}-a) ?`, isLiteral, 'g'),
  place('[A-Z]_(?:PASS|PW)=', isLiteral, 'g'),
  place(`[A-Z]_(?:KEY|AUTH)${ASSIGN}|[?&](?:key|sig|signature)=`, isRandom, 'g'),
  place(String.raw`\b(?:bearer|basic)[ \t]{1,8}(?=[\w.~+/=-]{12})`, isUnnamed(isMixed)),
  place(`(?<![a-z])(?:pass|pw)${ASSIGN}`, isUnnamed(isMixed)),
  place(PASSWORD + ASSIGN_LITERAL, isLiteral),
  place(PASSWORD + SAID, isMixed),
  // In any grammar, a value that is plainly a password stands near the word for one.
  place(String.raw`${PASSWORD}[^\n]{0,60}?\s(?=[^\s\d]{0,40}\d)(?=\S{1,40}[!$%^&*])`, isStrong),
  place(KEY + ASSIGN_LITERAL, isOpaque),
  place(TOKEN + ASSIGN_LITERAL, isUnnamed(isOpaque)),
  place(KEY + ASSIGN, isMixed),
  place(
    `(?:${KEY}|${TOKEN})${SAID}`,
    isUnnamed((value) => isMixed(value) && isOpaque(value)),
  ),
  place(
    `(?:${PASSWORD}|${KEY}|${TOKEN})${REST_OF_NAME}${ASSIGN}`,
    (value) => isLiteral(value) && isRandom(value),
  ),
];

function place(lead: string, isSecret: (value: string) => boolean, flags = 'giu'): (typeof PLACES)[number] {
  return { lead: new RegExp(lead, flags), isSecret };
}

/** A value is judged by this much of it, so that cues which follow one another closely cost no more than their length. */
const JUDGED = 200;

/** An unquoted value ends at a space, a closing tag, a query's next parameter, or a script that has no spaces. */
const BARE = String.raw`(?:(?!</|[&;]\w{1,40}=)[^\s"'\x60\u3000-\u9fff\uac00-\ud7af\uff00-\uffef])`;
const VALUE = new RegExp(
  String.raw`(["'\x60])((?:(?!\1).){1,500})\1|(?<=>)[^<\n]{1,${JUDGED}}(?=</)|["'\x60]?(${BARE}{1,${JUDGED}})`,
  'y',
);
const MORE_OF_VALUE = new RegExp(`${BARE}*`, 'y');

const PASSWORD_IN_URL = /(?<=:\/\/[^\s:/@]{0,100}:)[^\s/]{1,200}(?=@)/g;

/** Finds the credentials that stand after a word for one, in a URL, or in a command's options. */
export function placedSecrets(text: string): Range[] {
  const found: Range[] = [...text.matchAll(PASSWORD_IN_URL)]
    .filter(([password]) => isLiteral(password))
    .map(({ 0: password, index }) => ({ start: index, end: index + password.length }));
  for (const { lead, isSecret } of PLACES) {
    lead.lastIndex = 0;
    while (lead.test(text)) {
      const value = valueAt(text, lead.lastIndex);
      if (!value || !isSecret(text.slice(value.start, value.end))) continue;
      if (value.isCutShort) {
        MORE_OF_VALUE.lastIndex = value.end;
        value.end += MORE_OF_VALUE.exec(text)?.[0].length ?? 0;
      }
      found.push(value);
      lead.lastIndex = value.end;
    }
  }
  return found;
}

/** The value that begins at `start`, without its quotes or the punctuation after it. */
function valueAt(text: string, start: number): (Range & { isCutShort?: boolean }) | undefined {
  VALUE.lastIndex = start;
  const match = VALUE.exec(text);
  if (!match) return undefined;
  const [whole, , quoted, bare] = match;
  const end = start + whole.length;
  if (quoted) return { start: start + 1, end: end - 1 };
  if (!bare) return { start, end };
  if (bare.length === JUDGED) return { start: end - JUDGED, end, isCutShort: true };
  return { start: end - bare.length, end: end - (/(?:[.,;)]|\*\*){1,3}$/.exec(bare)?.[0].length ?? 0) };
}
