import type { Binding } from '../../ledger/binding.js';
import { otherNames } from '../../ledger/entity-names.js';
import type { Segment } from '../../storage/search/segment.js';
import { topicTerms } from '../../storage/search/words.js';
import { type Inquiry, MOST_TERMS, speakersNamed, withoutCommonWords } from './inquiry.js';

const WORD = /[\p{L}\p{N}][\p{L}\p{N}+#-]*/gu;

/** Widens an inquiry to the other names of the entities in it. A name of a speaker says whose words to look at. */
export async function withAliases(
  binding: Binding,
  inquiry: Inquiry,
  { question, names, speakers }: { question: string; names: string[]; speakers: Segment['speakers'] },
): Promise<Inquiry> {
  // Single words are tried too, since a search is often typed without capitals.
  const words = withoutCommonWords(question).match(WORD)?.slice(0, MOST_TERMS) ?? [];
  const families = [...(await otherNames(binding, [...names, ...words]))].map(([name, others]) => ({
    others,
    speakers: [...speakersNamed([name, ...others].join(', ').toLowerCase(), speakers)],
  }));
  if (families.length === 0) return inquiry;

  const named = families.flatMap(({ speakers }) => speakers);
  const aliases = families
    .flatMap(({ others, speakers }) => (speakers.length > 0 ? [] : others))
    .map((name) => topicTerms(name))
    .filter((terms) => terms.some((term) => !inquiry.terms.includes(term)));
  return {
    ...inquiry,
    aliases: [...inquiry.aliases, ...aliases],
    terms: [...new Set([...inquiry.terms, ...aliases.flat()])].slice(0, MOST_TERMS),
    speakers: new Set([...inquiry.speakers, ...named]),
    chiefSpeakers:
      inquiry.speakers.size > 1 ? inquiry.chiefSpeakers : new Set([...inquiry.chiefSpeakers, ...named]),
  };
}
