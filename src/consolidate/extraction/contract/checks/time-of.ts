import { findDates } from '../../../../english/dates/find-dates.js';
import { withoutDates } from '../../../../english/dates/without-dates.js';
import type { Briefing } from '../briefing.js';
import type { NewFact } from '../reply.js';
import type { Doubt } from './doubts.js';
import type { Evidence } from './evidence.js';
import { quoted, Rejection } from './rejection.js';
import { checkTime, statedTime, type TimeCheck } from './valid-time.js';

const PAST_TENSE = /^(?!.*\b(?:is|are|has|have)\b).*\b(?:was|were|[a-z]{3,}ed)\b/s;
const VITAL_SIGN = /^(?:(?:body_)?(?:weight|temperature)|blood_(?:pressure|sugar)|heart_rate)$/;

interface Dated extends Pick<TimeCheck, 'time'> {
  doubt?: Doubt;
}

/** When something happened or was measured. With no time, it is a plain fact, unless its predicate needs one. */
export async function timeOfEvent({ registry }: Briefing, fact: NewFact, evidence: Evidence): Promise<Dated> {
  const { valid_at: given, content, kind, predicate } = fact;
  const [quote] = evidence.stated;
  const registered = registry(predicate);
  if (given !== undefined) {
    const { time, objection } = await checkTime(given, content, evidence);
    if (objection === 'contradicted')
      throw new Rejection(`valid_at: ${quoted(given)} is not the date that the words give`);
    if (objection === 'suspect')
      return { time, doubt: { reason: 'Its evidence seems to give another date.', holds: true } };
    if (time) return { time };
  }

  // A figure that is told in the past tense is a measurement, whatever the reply calls it.
  const isMeasured =
    !registered &&
    (kind ?? 'fact') === 'fact' &&
    /\d/.test(withoutDates(content, findDates(content, quote.passage.episode.at))) &&
    (PAST_TENSE.test(content) || VITAL_SIGN.test(predicate));
  const time = registered?.temporal || kind === 'event' || isMeasured ? statedTime(quote) : undefined;
  if (!time && registered?.temporal)
    throw new Rejection('valid_at: a temporal fact needs one, as an ISO date');
  return { time };
}

/** Since when a value holds. A wrong date could put it behind the value that it replaces, and it can do without one. */
export async function timeOfAttribute(
  given: string | undefined,
  claim: string,
  evidence: Evidence,
): Promise<Dated> {
  const { time, objection } = given === undefined ? {} : await checkTime(given, claim, evidence);
  return objection ? {} : { time };
}
