import { DAY_MS } from '../time.js';

/** One occasion on which a value was said to hold. */
export interface Moment {
  /** The period that the words name, if they name one. */
  validStart: number | null;
  validEnd: number | null;
  saidAt: number | null;
  /** False if `saidAt` came from the clock and not from the caller. Ties are then broken by order of arrival. */
  timeStated: boolean;
  recordedAt: number;
  /** When the message itself was stored. */
  storedAt: number;
  conversation: string;
  position: number;
  episodeId: string;
  spanStart: number;
}

export interface Value {
  id: string;
  moments: Moment[];
}

/** A value's position in its series: when it held, and what superseded it. */
export interface Standing {
  /** False if no evidence says that the value had begun by `asOf`. */
  held: boolean;
  validFrom: number | null;
  validTo: number | null;
  supersededBy: string | null;
  /** When a successor that was announced ahead of time takes over. */
  expiresAt: number | null;
  /** Rivals that are neither earlier nor later. */
  unordered: string[];
}

/**
 * A change that is reported within this time overrides statements made since it happened. "I moved last week" overrides
 * an "I live in …" from two days ago, but "I moved in 2019" does not.
 */
const RECENT_CHANGE_MS = 45 * DAY_MS;

interface OrderedMoment extends Moment {
  id: string;
  /** The sort key: the valid time if there is one, or else the time at which it was said. */
  time: number | null;
}

/** Computes a value's standing from the evidence alone, so that the order of arrival can't matter. */
export function standingOf(value: Value, rivals: Value[], view: { now: number; asOf?: number }): Standing {
  const placed = orderMoments([value, ...rivals], view.asOf);
  const own = placed.filter(({ id }) => id === value.id);
  const others = placed.filter(({ id }) => id !== value.id);
  const latest = own.at(-1);
  if (!latest) {
    return {
      held: false,
      validFrom: null,
      validTo: null,
      supersededBy: null,
      expiresAt: null,
      unordered: [],
    };
  }

  const later = others.filter((other) => own.every((moment) => follows(other, moment)));
  const successor = later.find((other) => !isAhead(other, view.asOf ?? view.now));
  const predecessor = others.findLast((other) => follows(latest, other));
  const validFrom = startOf(own.find((moment) => !predecessor || follows(moment, predecessor)) ?? latest);
  const end = later[0] ? startOf(later[0]) : null;
  const unordered = others.filter(
    (other) => !later.includes(other) && !own.some((moment) => follows(moment, other)),
  );
  return {
    held: true,
    validFrom,
    validTo: end === null ? null : Math.max(end, validFrom ?? end),
    supersededBy: successor?.id ?? null,
    expiresAt: successor ? null : end,
    unordered: [...new Set(unordered.map(({ id }) => id))],
  };
}

/** Orders moments by when they were said; an unknown time counts as the time of recording. */
export function bySaying(a: Moment, b: Moment): number {
  return (a.saidAt ?? a.recordedAt) - (b.saidAt ?? b.recordedAt) || byPosition(a, b);
}

/** The earliest start among these moments. An undated moment counts as infinitely early. */
export function earliestStart(moments: Moment[]): number {
  return moments.reduce(
    (earliest, moment) => Math.min(earliest, startOf(moment) ?? Number.MIN_SAFE_INTEGER),
    Number.MAX_SAFE_INTEGER,
  );
}

/** Every moment that had begun by `asOf`, oldest first. */
function orderMoments(values: Value[], asOf: number | undefined): OrderedMoment[] {
  const moments = withoutPostdating(
    values.flatMap(({ id, moments }) => moments.map((moment) => ({ ...moment, id }))),
  ).filter((moment) => asOf === undefined || (startOf(moment) ?? asOf) <= asOf);
  const news = moments.filter(
    ({ validEnd, saidAt }) => validEnd !== null && saidAt !== null && saidAt - validEnd <= RECENT_CHANGE_MS,
  );
  return moments
    .map((moment): OrderedMoment => {
      const { validStart, validEnd, saidAt } = moment;
      if (validStart !== null)
        return {
          ...moment,
          time: Math.max(validStart, Math.min(validEnd ?? validStart, saidAt ?? Infinity)),
        };
      const overruling = news.filter((item) => item.id !== moment.id && bySaying(item, moment) > 0);
      return {
        ...moment,
        time: saidAt && Math.min(saidAt, ...overruling.map((item) => (item.validStart ?? Infinity) - 1)),
      };
    })
    .sort((a, b) => (a.time ?? a.recordedAt) - (b.time ?? b.recordedAt) || bySaying(a, b));
}

/**
 * Handles messages dated after they were stored, through a typo or a wrong clock. Once something newer is said, such a
 * message counts from the time it was stored. Otherwise nothing could supersede it until its date.
 */
function withoutPostdating<Item extends Moment>(moments: Item[]): Item[] {
  const isPostdated = ({ saidAt, storedAt }: Moment): boolean => saidAt !== null && saidAt > storedAt;
  return moments.map((moment) => {
    if (!isPostdated(moment)) return moment;
    const { storedAt, validStart, saidAt } = moment;
    const isOvertaken = moments.some(
      (other) =>
        !isPostdated(other) && ((other.saidAt ?? -Infinity) - storedAt || byPosition(other, moment)) > 0,
    );
    if (!isOvertaken) return moment;
    // A period such as "last week" was counted from the wrong date too.
    const isMiscounted = validStart !== null && validStart > storedAt && validStart <= (saidAt as number);
    return { ...moment, saidAt: storedAt - 1, ...(isMiscounted && { validStart: null, validEnd: null }) };
  });
}

/** Whether `a` is known to come after `b`. If it is false in both directions, their order is unknown. */
function follows(a: OrderedMoment, b: OrderedMoment): boolean {
  if (a.time !== null && b.time !== null) {
    const gap = a.time - b.time || (a.saidAt ?? 0) - (b.saidAt ?? 0);
    if (gap !== 0) return gap > 0;
    return (a.conversation === b.conversation || !a.timeStated || !b.timeStated) && byPosition(a, b) > 0;
  }
  if (a.conversation === b.conversation) return byPosition(a, b) > 0;
  // Undated words were said before they were recorded.
  return a.time !== null && (a.saidAt ?? a.time) >= b.recordedAt;
}

function byPosition(a: Moment, b: Moment): number {
  if (a.episodeId === b.episodeId) return a.spanStart - b.spanStart;
  if (a.conversation === b.conversation) return a.position - b.position;
  return a.episodeId < b.episodeId ? -1 : 1;
}

function startOf({ validStart, saidAt }: Moment): number | null {
  return validStart ?? saidAt;
}

/** Whether the moment was announced for a date that is still in the future. */
function isAhead({ validStart, saidAt }: Moment, now: number): boolean {
  return validStart !== null && validStart > now && validStart > (saidAt ?? now);
}
