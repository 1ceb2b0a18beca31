import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { runSteps, type Steps } from '../steps.js';
import { matchesOf } from './matches.js';
import { cutText, type Range } from './spans.js';

export const REDACTED = '[redacted]';

/**
 * A key with no END line runs to the end of the text. A header alone in a code span is only a mention, and doesn't
 * match.
 */
const PRIVATE_KEY =
  /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?!(?<=`[^`]{20,70})`)[\s\S]*?(-----END [A-Z\d ]{0,60}-----|$)/g;

/** In a longer text, each pattern's search is a step of its own. */
const LONG_TEXT = 20_000;

export interface Redaction {
  text: string;
  secrets: number;
  /** A private key had no end, and took the rest of the text. */
  unclosed: boolean;
}

/** Removes what looks like a credential. Best effort: a secret that reads like ordinary words stays. */
export function* redactSecrets(text: string): Steps<Redaction> {
  const keys = [...text.matchAll(PRIVATE_KEY)];
  const ranges: Range[] = [
    ...keys.map(({ 0: key, index }) => ({ start: index, end: index + key.length })),
    ...(yield* issuedKeys(text)),
    ...(yield* placedSecrets(text)),
  ];
  const { text: redacted, cuts } = cutText(text, ranges, REDACTED);
  return { text: redacted, secrets: cuts, unclosed: keys.at(-1)?.[1] === '' };
}

/** Widens a range so that it doesn't begin or end inside a `[redacted]` mark. */
export function withWholeMarks(text: string, { start, end }: Range): Range {
  const markAround = (cut: number): number | undefined => {
    const from = Math.max(0, cut - REDACTED.length + 1);
    const at = text.slice(from, cut + REDACTED.length - 1).indexOf(REDACTED);
    return at === -1 || from + at >= cut ? undefined : from + at;
  };
  const last = markAround(end);
  return { start: markAround(start) ?? start, end: last === undefined ? end : last + REDACTED.length };
}

/** Whether a field's name says that its value is a credential, as in `{ password: … }`. */
export function isSecretField(name: string, value: string): boolean {
  const lead = `${name}="`;
  return runSteps(placedSecrets(`${lead}${value.replace(/["\n]/g, '').slice(0, 500)}"`)).some(
    ({ start }) => start === lead.length,
  );
}

/**
 * The secretlint rules that are left out. Some read files, one lets a comment disable the rest, and the others report a
 * whole URL or line, where `placedSecrets` takes only the password.
 */
const EXCLUDED_RULES = /-(?:gcp|filter-comments|privatekey|basicauth|database-connection-string|npm)$/;

const SCANNERS = rules.filter(({ meta }) => !EXCLUDED_RULES.test(meta.id));

/** Key prefixes that secretlint lacks, or matches only at the exact length. People also paste partial keys. */
const PREFIXED = [
  /\b(?:sk|rk|pk_live|pk_test|glpat|xox[a-z]|xapp|pypi|xai|pplx|tvly|tskey|GOCSPX)[-_][\w-]{16,}/,
  /\b(?:gh[pousr]|github_pat|npm|hf|whsec|do[opr]_v1|gsk|ntn|dckr_pat|figd|glsa|sbp|sb_secret|r8)_[\w-]{16,}/,
  /\b(?:ya29|hv[sbr]|SG)\.[\w.-]{19,}[\w-]/,
  /\bsediment_[A-Za-z\d]{32,}/,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /\bAIza[\w-]{30,}/,
  /\bAGE-SECRET-KEY-1[A-Z\d]{20,}/,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/, // JSON Web Token
  /(?<!\d)\d{8,10}:AA[\w-]{30,}/, // Telegram bot
  /(?<=hooks\.slack\.com\/(?:services|workflows|triggers)\/)[\w/]{20,}/,
  /(?<=discord(?:app)?\.com\/api\/(?:v\d{1,2}\/)?webhooks\/\d{1,20}\/)[\w-]{16,}/,
].map((pattern) => new RegExp(pattern, 'g'));

/** Finds the credentials that can be recognised by their issuer's prefix or URL. */
function* issuedKeys(text: string): Steps<Range[]> {
  const found: Range[] = [];
  for (const pattern of PREFIXED) {
    for (const { 0: key, index } of matchesOf(text, pattern))
      if (!isName(key)) found.push({ start: index, end: index + key.length });
    if (text.length > LONG_TEXT) yield;
  }
  // The rules are called directly, because secretlint's own runner is asynchronous and indexes every line.
  const context = {
    createTranslator: () => () => '',
    report: ({ range: [start, end] }: { range: [number, number] }) => found.push({ start, end }),
  };
  for (const scanner of SCANNERS) scanner.create(context, {}).file({ content: text });
  return found;
}

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

/** Stems of the word for a password, in languages that add endings or particles to it. */
const FOREIGN_PASSWORD = anyOf(String.raw`
  passwort kennwort wachtwoord mot\sde\spasse contrase[ñn]a contrasenya senha palavra-passe lösenord passord
  adgangskode salasana has[łl]o heslo jelsz[óa] parol[aă] şifre lozinka kata\ssandi mật\skhẩu парол κωδικό
  סיסמ كلمة\s(?:المرور|السر) رمز\sعبور पासवर्ड รหัสผ่าน 密码 密碼 口令 パスワード 暗証番号 비밀번호`);
const PASSWORD = String.raw`(?:pass[ _-]?(?:word|wd|phrase|code)|pwd|${FOREIGN_PASSWORD}[\p{L}\p{M}]{0,4}?)`;

const KEY = `(?:secret|credentials?|${anyOf(`
  api access private secret auth account signing encryption master licen[cs]e client app subscription`)}[ _-]?key)`;

/** The weakest cue, since the word is also used in design, currencies and language models. */
const TOKEN = 'token';

/** The rest of a name after its cue, as in `SECRET_KEY_BASE`. Endings such as `_ID` and `_URL` don't name a secret. */
const REST_OF_NAME = String.raw`[\w-]{0,40}(?<!id|name|ur[il]|arn|file|path|type|ref|version)`;

/** The end of a name in JSON, code or Markdown, and the assignment sign after it. */
const ASSIGN = String.raw`["'\x60*\]]{0,3}[ \t]{0,40}(?::=|=>|[:=：])[*]{0,2}[ \t]{0,40}`;

/** An assignment in a shell, a query string, code or XML. What follows it is always a value, and never prose. */
const ASSIGN_LITERAL = String.raw`(?:=(?![=>])|${ASSIGN}(?=["'])|>(?=[^<\n]{1,200}</))`;

const OF = anyOf('for to of on für zum vom pour du de del para da do per di voor för dla для от');
const IS = anyOf('is was ist lautet est es era é è är er to je jest este adalah là это היא هي [-–—]');
const SAID = String.raw`(?:${ASSIGN}|(?: ${OF}(?: \S{1,40}){1,4}?)?(?: ${IS}(?: now)?:?|:) | |\s?[是为為はが]\s?)`;

/** The options of a command, up to the one that takes a password. */
const options = (command: string): string => String.raw`\b${command}\b(?:[^\n]|(?<=\\)\n){0,300}?\s`;

const isUnnamed = (test: (value: string) => boolean) => (value: string) => test(value) && !isName(value);

/** A pattern that comes before a credential, and a test that the value after it must pass. */
interface Context {
  lead: RegExp;
  isSecret: (value: string) => boolean;
}

const CONTEXTS = [
  place(`${options('curl')}(?:-[uU] ?|--(?:proxy-)?user[ =])["']?[^\\s:]{0,100}:`, isLiteral, 'g'),
  place(`${options('(?:mysql[a-z]*|mariadb)')}-p(?!\\d+:\\d)`, isLiteral, 'g'),
  place(`(?:${options('(?:sshpass|docker login)')}-p|${options('redis-cli')}-a) ?`, isLiteral, 'g'),
  place('[A-Z]_(?:PASS|PW)=', isLiteral, 'g'),
  place(`[A-Z]_(?:KEY|AUTH)${ASSIGN}|[?&](?:key|sig|signature)=`, isRandom, 'g'),
  place(String.raw`\b(?:bearer|basic)[ \t]{1,8}(?=[\w.~+/=-]{12})`, isUnnamed(isMixed)),
  place(`(?<![a-z])(?:pass|pw)${ASSIGN}`, isUnnamed(isMixed)),
];

/** Every pattern below begins with this. Few texts have it, so one search spares most of them the others. */
const CUE = new RegExp(`${PASSWORD}|${KEY}|${TOKEN}`, 'iu');

const CUED_CONTEXTS = [
  place(PASSWORD + ASSIGN_LITERAL, isLiteral),
  place(PASSWORD + SAID, isMixed),
  // For any other wording: a value that looks like a strong password, shortly after the word for one.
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

function place(lead: string, isSecret: (value: string) => boolean, flags = 'giu'): Context {
  return { lead: new RegExp(lead, flags), isSecret };
}

/** Only this many characters of a value are tested, which keeps the time linear when cues are close together. */
const TESTED_LENGTH = 200;

/** An unquoted value ends at a space, a closing tag, a query's next parameter, or a script that has no spaces. */
const BARE = String.raw`(?:(?!</|[&;]\w{1,40}=)[^\s"'\x60\u3000-\u9fff\uac00-\ud7af\uff00-\uffef])`;
const VALUE = new RegExp(
  String.raw`(["'\x60])((?:(?!\1).){1,500})\1|(?<=>)[^<\n]{1,${TESTED_LENGTH}}(?=</)|["'\x60]?(${BARE}{1,${TESTED_LENGTH}})`,
  'y',
);
const MORE_OF_VALUE = new RegExp(`${BARE}*`, 'y');

const PASSWORD_IN_URL = /(?<=:\/\/[^\s:/@]{0,100}:)[^\s/]{1,200}(?=@)/g;

/** Finds credentials by their context: after a word such as "password", in a URL, or in a command's options. */
function* placedSecrets(text: string): Steps<Range[]> {
  const found: Range[] = [...text.matchAll(PASSWORD_IN_URL)]
    .filter(([password]) => isLiteral(password))
    .map(({ 0: password, index }) => ({ start: index, end: index + password.length }));
  for (const { lead, isSecret } of CUE.test(text) ? [...CONTEXTS, ...CUED_CONTEXTS] : CONTEXTS) {
    if (text.length > LONG_TEXT) yield;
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
  if (bare.length === TESTED_LENGTH) return { start: end - TESTED_LENGTH, end, isCutShort: true };
  return { start: end - bare.length, end: end - (/(?:[.,;)]|\*\*){1,3}$/.exec(bare)?.[0].length ?? 0) };
}

// Tests of a value, from the loosest to the strictest. A stronger cue before the value allows a looser test.

const PLACEHOLDER =
  /^(?:[<{[]|\$(?:[{(]|[A-Z_][A-Z\d_]*$|[a-z_]+$)|%\w+%$|\*+$|process\.env|os\.(?:environ|getenv)|(?:true|false|null|none|undefined)$)/;
const PATH = /^(?:~|\.{0,2})\/|^\w+:\/\/|^[A-Z]:\\/;

/** A word, a number or a short code such as `v2`, `sha256` or `x86`. */
const NAME_PART = /^(?:[A-Za-z]{1,19}\d{0,4}|\d{1,12}|\w{1,4})$/;

/** Shorter runs of letters and digits look random by chance. */
const RUN = /[A-Za-z\d]{16,}/g;

/** People seldom write a longer name without a separator. */
const MAX_NAME_LENGTH = 27;

/** Words have more vowels than this and, even in camel case, fewer capitals among their small letters. */
const MIN_VOWEL_SHARE = 0.25;
const MAX_CAPITAL_SHARE = 0.3;

/** Whether a value is a literal, and not a variable, a placeholder or a path, which are safe to keep. */
function isLiteral(value: string): boolean {
  if (value.length < 4 || PLACEHOLDER.test(value)) return false;
  // Base64 may begin with a slash.
  return !PATH.test(value) || (/^\/[A-Za-z\d+/=]+$/.test(value) && isRandom(value));
}

/** Whether a value is a literal other than a short number, such as a count or a port. */
function isOpaque(value: string): boolean {
  return isLiteral(value) && !/^[\d._]{1,9}$/.test(value);
}

/** Whether a value mixes letters with digits or symbols. Plain words, function calls and amounts don't count. */
function isMixed(value: string): boolean {
  if (!isLiteral(value) || value.length < 6 || /\(|^\d{1,4}-?[a-z]+$/i.test(value)) return false;
  return /^\d+$/.test(value) || (/\p{L}/u.test(value) && /\d|[!@#$%^&*+=]./.test(value)) || isRandom(value);
}

/** Whether a value has a letter, a digit and a symbol, as password rules require. */
function isStrong(value: string): boolean {
  return (
    isMixed(value) &&
    /\d/.test(value) &&
    /\p{L}/u.test(value) &&
    /.[!$%^&*]/.test(value) &&
    !/[/=]/.test(value)
  );
}

/** Words and numbers with separators between them, such as `color-brand-500` or `ERC-20`. */
function isName(value: string): boolean {
  const parts = value.split(/[-_.:/]/);
  return parts.length > 1 && parts.every((part) => NAME_PART.test(part)) && !isRandom(value);
}

/** Whether a value has a long run of letters and digits that doesn't look like words. */
function isRandom(value: string): boolean {
  return (value.match(RUN) ?? []).some((run) => {
    const share = (letters: RegExp): number => (run.match(letters)?.length ?? 0) / run.length;
    if (run.length > MAX_NAME_LENGTH || /(?:\d[a-z]+){3}/i.test(run)) return true;
    return (
      share(/[aeiouy]/gi) < MIN_VOWEL_SHARE || (share(/[A-Z]/g) > MAX_CAPITAL_SHARE && /[a-z]/.test(run))
    );
  });
}
