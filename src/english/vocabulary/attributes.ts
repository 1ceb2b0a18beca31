import type { EntityType } from '../../memory/vocabulary.js';

export interface AttributeWording {
  /** Verb phrases in base form, without articles or adverbs. The value follows. */
  verbs?: string;
  /** Nouns that name the attribute, as in "my employer is". The first is what people say has ended. */
  nouns: string;
  /** What kind of thing a name in the value is. */
  names?: EntityType;
}

/** The many ways to state each of a person's common attributes, by its name in the predicate registry. */
export const ATTRIBUTES: Record<string, AttributeWording> = {
  lives_in: {
    verbs: `live in, reside in, be based in, be based out of, be located in, move to, move into, relocate to,
      settle in, settle into, emigrate to, be settled in, live near, live outside, up sticks to, rent in, stay in, shift to, move over to, move down to, move up to, move out to`,
    nouns: 'home, city, town, residence, location, home base, place, flat, apartment, house',
    names: 'location',
  },
  address: { verbs: 'live at, live on', nouns: 'address, home address', names: 'location' },
  comes_from: {
    verbs: 'be from, come from, grow up in, be raised in',
    nouns: 'hometown, home town',
    names: 'location',
  },
  born_in: { verbs: 'be born in', nouns: 'birthplace', names: 'location' },
  works_at: {
    verbs: `work at, work for, be employed by, be employed at, be employed with, be hired by, be hired at, start at,
      start job at, start job with, get job at, get job with, take job at, land job at, accept job at, have job at,
      start role at, start position at, accept position at, accept offer from, take role at, change job to`,
    nouns: 'job, employer, company, workplace, day job',
    names: 'organization',
  },
  occupation: {
    verbs:
      'work as, be employed as, be promoted to, get promoted to, retrain as, start as, qualify as, get job as, start job as',
    nouns: 'job, occupation, profession, job title, title, role, position, career',
  },
  studies_at: {
    verbs: 'study at, be enrolled at, enrol at, enroll at, be student at',
    nouns: 'school, university, college, uni',
    names: 'organization',
  },
  studies: { verbs: 'major in', nouns: 'major, degree' },
  reports_to: {
    verbs: 'report to, report into, be managed by',
    nouns: 'manager, boss, supervisor, line manager',
    names: 'person',
  },
  married_to: {
    verbs: 'be married to, marry, get married to',
    nouns: 'spouse, wife, husband',
    names: 'person',
  },
  partner: {
    verbs: 'date, be engaged to, go out with, get engaged to',
    nouns: 'partner, boyfriend, girlfriend, fiance, fiancee',
    names: 'person',
  },
  name: { verbs: 'be called, be named, go by', nouns: 'name, full name', names: 'person' },
  age: { verbs: 'turn', nouns: 'age' },
  drives: { verbs: 'drive', nouns: 'car, vehicle, daily driver' },
  banks_with: {
    verbs: 'bank with, bank at',
    nouns: 'bank, bank account, current account, checking account, banking',
    names: 'organization',
  },
  insured_by: {
    verbs: 'be insured with, be insured by, be insured through',
    nouns: 'insurer, insurance',
    names: 'organization',
  },
  gym: { verbs: 'train at, work out at, lift at', nouns: 'gym', names: 'organization' },
};
