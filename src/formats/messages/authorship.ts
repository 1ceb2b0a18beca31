import { quotedIdOf } from '../../memory/records/episode.js';
import type { Role } from '../../memory/vocabulary.js';
import { fitName } from '../fit-name.js';
import { joined } from '../readers/shared/fields.js';
import { type Authorship, type HostMarkup, splitAuthorship } from './host-markup.js';
import type { Content } from './read-content.js';

/** Stands as the speaker of pasted, attached and host-made text whose author is unknown. */
const QUOTED_SPEAKER = 'quoted text';

/** Sorts a message's text by author. Only a person's prompt has a host's markup in it. */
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
 * Who quoted text is stored as. It is an episode beside its message, with a tool's role, since the trust rules
 * let nothing of that role become a fact about the user or a rule, whichever engine reads it.
 */
export function asQuoted(
  messageId: string | undefined,
  author = QUOTED_SPEAKER,
): { id: string | undefined; role: 'tool'; name: string } {
  return { id: messageId && fitName(quotedIdOf(messageId)), role: 'tool', name: author };
}
