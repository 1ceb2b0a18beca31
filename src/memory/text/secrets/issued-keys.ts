import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Range } from '../sentences.js';
import { isName } from './secret-values.js';

/**
 * Secretlint's rules that don't suit a conversation. Some read files, one lets a comment switch the rest off, and the
 * others report a whole address or line, of which `placedSecrets` takes only the password.
 */
const UNSUITED = /-(?:gcp|filter-comments|privatekey|basicauth|database-connection-string|npm)$/;

const SCANNERS = rules.filter(({ meta }) => !UNSUITED.test(meta.id));

/** Issuers that secretlint lacks. It also wants a key's exact length, and people paste parts of keys. */
const PREFIXED = new RegExp(
  [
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
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** Finds the credentials that their issuers mark, by a prefix or an address. */
export function issuedKeys(text: string): Range[] {
  const found = [...text.matchAll(PREFIXED)]
    .filter(([key]) => !isName(key))
    .map(({ 0: key, index }) => ({ start: index, end: index + key.length }));
  // The rules are called directly, because secretlint's own runner is asynchronous and indexes every line.
  const context = {
    createTranslator: () => () => '',
    report: ({ range: [start, end] }: { range: [number, number] }) => found.push({ start, end }),
  };
  for (const scanner of SCANNERS) scanner.create(context, {}).file({ content: text });
  return found;
}
