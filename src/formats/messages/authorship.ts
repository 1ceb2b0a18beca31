import { quotedIdOf } from '../../memory/records/episode.js';
import { cleanText, nothingRemoved } from '../../memory/text/clean-text.js';
import type { Role } from '../../memory/vocabulary.js';
import { fitName } from '../names.js';
import { joined } from './fields.js';
import type { Content } from './read-message.js';

/** What a host program wraps around or adds to a prompt. Each pattern matches the whole name of a tag. */
export interface HostMarkup {
  /** Pastes, selections and automations. They are stored for search, but not as the person's words. */
  quoted?: RegExp;
  /** Boilerplate that the host repeats in every session. */
  dropped?: RegExp;
  /** Tags around what the person did type. */
  typed?: RegExp;
}

/** A prompt, split by who wrote each part. */
export interface Authorship {
  own: string;
  quoted: string[];
  /** Whether any of the host's text was left out. */
  dropped: boolean;
  /** Whether the rest of the text was removed, because a private span never closes. */
  cutShort?: boolean;
}

/** Tags with the same meaning in every host. `hook_context` holds Sediment's own recalled text, escaped. */
const ANY_HOST: HostMarkup = {
  quoted: /^(?:pasted_content|system-reminder|ide_[a-z_]+|environment_context)$/,
  dropped: /^hook_context$/,
};

const PASTE = 'pasted_content';
const OPENING = /<([a-z][\w-]{0,40})(?: [^<>]{0,400})?>/g;
const TREATMENTS = ['typed', 'dropped', 'quoted'] as const;

/** Separates what a person typed from what they pasted and what the host added. */
function splitAuthorship(prompt: string, host: HostMarkup = {}): Authorship {
  const treatmentOf = (tag: string): keyof HostMarkup | undefined =>
    TREATMENTS.find((each) => host[each]?.test(tag)) ?? TREATMENTS.find((each) => ANY_HOST[each]?.test(tag));
  const plain: Authorship = { own: prompt, quoted: [], dropped: false };
  if (!hasTag(prompt, treatmentOf)) return plain;

  // Clean the prompt before splitting it, since a private span may cross an element's boundary.
  const removed = nothingRemoved();
  const text = cleanText(prompt, removed);
  const result = { ...plain, own: '', cutShort: removed.unclosed > 0 };
  const unclosed = new Set<string>();
  // Claude Code repeats a paste's id in its closing tag, so that the pasted text can't close it.
  const closesWithId = text.includes(`</${PASTE} `);
  let from = 0;
  for (const { 0: opening, 1: tag = '', index } of text.matchAll(OPENING)) {
    const treatment = treatmentOf(tag);
    if (index < from || !treatment) continue;
    const start = index + opening.length;
    if (treatment === 'typed') {
      result.own += text.slice(from, index);
      from = start;
      continue;
    }
    const closing = closesWithId && tag === PASTE ? `</${opening.slice(1)}` : `</${tag}>`;
    const closer = unclosed.has(tag) ? undefined : findCloser(text, closing, start);
    if (!closer) unclosed.add(tag);
    // An unclosed tag is probably just being mentioned, unless it begins the text or a paragraph, as a host's would.
    if (!closer && index > 0 && !text.startsWith('\n\n', index - 2)) continue;

    result.own += text.slice(from, index);
    if (treatment === 'dropped' && (closer || index === 0)) result.dropped = true;
    else result.quoted.push(text.slice(start, closer?.start).trim());
    from = closer?.end ?? text.length;
  }
  result.own = (result.own + text.slice(from))
    .replace(/<\/([\w-]{1,41})>/g, (closer, tag) => (host.typed?.test(tag) ? '' : closer))
    .trim();
  return result;
}

function hasTag(text: string, treatmentOf: (tag: string) => string | undefined): boolean {
  for (const [, tag = ''] of text.matchAll(OPENING)) if (treatmentOf(tag)) return true;
  return false;
}

function findCloser(text: string, closer: string, from: number): { start: number; end: number } | undefined {
  const start = text.indexOf(closer, from);
  return start === -1 ? undefined : { start, end: start + closer.length };
}

/** The speaker of pasted, attached or host-generated text whose author is unknown. */
const QUOTED_SPEAKER = 'quoted text';

/** Splits a message's text by author. Only a user's message is searched for a host's markup. */
export function authorshipOf(
  role: Role,
  { spoken, attached }: Pick<Content, 'spoken' | 'attached'>,
  { host, join = joined }: { host?: HostMarkup; join?: (parts: string[]) => string } = {},
): Authorship {
  const own = join(spoken);
  const split = role === 'user' ? splitAuthorship(own, host) : { own, quoted: [], dropped: false };
  return { ...split, quoted: [...split.quoted, ...attached].filter((part) => part.trim() !== '') };
}

/**
 * The id, role and speaker under which quoted text is stored, as a separate episode. Its role is `tool`, so that the
 * trust rules keep it from becoming a fact about the user or a rule.
 */
export function asQuoted(
  messageId: string | undefined,
  author = QUOTED_SPEAKER,
): { id: string | undefined; role: 'tool'; name: string } {
  return { id: messageId && fitName(quotedIdOf(messageId)), role: 'tool', name: author };
}
