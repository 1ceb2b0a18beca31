const REDACTED = '[redacted]';

/** Credentials that announce themselves by their shape. */
const SHAPES = new RegExp(
  [
    /\b(?:sk|pk|rk)[-_](?=[\w-]{0,200}\d)[\w-]{16,}/, // OpenAI, Anthropic, Stripe
    /\b(?:gh[pousr]|github_pat|npm|hf|whsec|dop_v1|shpat|gsk)_(?=\w{0,200}[\dA-Z])\w{16,}/,
    /\b(?:glpat|xox[a-z]|xapp|pypi)-[\w-]{16,}/,
    /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
    /\bAIza[\w-]{30,}/,
    /\bSG\.[\w-]{16,100}\.[\w-]{16,}/,
    /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/, // JSON Web Token
    /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{0,60}-----|$)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

const SECRET_NAME =
  '(?:pass(?:word|wd|phrase|code)|pwd|secret|token|credentials?|(?:api|access|private|secret|auth)[ _-]?key)';
const VALUE = String.raw`("[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s"'${'`'}]+)`;

/** Places where a credential stands. Each pattern captures what leads up to it, then the value. */
const PLACES: { pattern: RegExp; isSecret: (value: string) => boolean }[] = [
  { pattern: /(:\/\/[^\s:/@]{0,100}:)([^\s/]{1,200})(?=@)/g, isSecret: isLiteral },
  { pattern: /(\b(?:Bearer|Basic) )([\w.~+/=-]{12,})/g, isSecret: looksRandom },
  { pattern: new RegExp(`(${SECRET_NAME}=)${VALUE}`, 'gi'), isSecret: isLiteral },
  {
    pattern: new RegExp(
      `(${SECRET_NAME}["']?(?: ?[:=] ?| (?:for [\\w .-]{1,40} )?is:? | )\`?)${VALUE}`,
      'gi',
    ),
    isSecret: looksRandom,
  },
];

/** Removes what looks like a credential. Best effort: a secret that reads like ordinary words stays. */
export function redactSecrets(text: string): string {
  return PLACES.reduce(
    (redacted, { pattern, isSecret }) =>
      redacted.replace(pattern, (whole: string, lead: string, written: string) => {
        const value = written.replace(/[.,;)]{1,3}$/, '');
        return isSecret(value.replace(/^["']|["']$/g, ''))
          ? lead + REDACTED + written.slice(value.length)
          : whole;
      }),
    text.replace(SHAPES, REDACTED),
  );
}

/** Not a variable or a placeholder, which are worth remembering. */
function isLiteral(value: string): boolean {
  return value.length >= 4 && !/^[$<{[]|^(?:process\.env|os\.environ|true|false|null)/.test(value);
}

/** Mixes letters with digits or symbols, as a word, a path, a name in code or an amount does not. */
function looksRandom(value: string): boolean {
  if (!isLiteral(value) || value.length < 6 || /^[~./]|\(|^\d+-?[a-z]+$/i.test(value)) return false;
  return /[a-z]/i.test(value) && /\d|[!@#%^&*+=]./.test(value);
}
