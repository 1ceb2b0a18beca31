import { LRUCache } from 'lru-cache';
import { Refusal } from '../failure.js';

const MINUTE_MS = 60_000;

/** A token bucket for each caller, which holds a minute's worth. The function that it gives takes one token. */
export function rateLimiter(perMinute: number, now = () => performance.now()): (caller: string) => void {
  const buckets = new LRUCache<string, { tokens: number; at: number }>({ max: 100_000 });
  return (caller) => {
    if (perMinute === 0) return;
    const at = now();
    const last = buckets.get(caller) ?? { tokens: perMinute, at };
    const tokens = Math.min(perMinute, last.tokens + ((at - last.at) * perMinute) / MINUTE_MS);
    if (tokens < 1) {
      const seconds = Math.ceil(((1 - tokens) * 60) / perMinute);
      throw new Refusal(
        'rate_limited',
        `Over ${perMinute} requests a minute. Try again in ${seconds} s.`,
        seconds,
      );
    }
    buckets.set(caller, { tokens: tokens - 1, at });
  };
}
