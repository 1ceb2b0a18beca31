import { randomInt } from 'node:crypto';

const TAIL_RANGE = 36 ** 7;

let lastTime = 0;
let lastTail = 0;

/** An id that sorts after every earlier one from this process, so that new rows land at the end of an index. */
export function newId(prefix: string): string {
  const time = Date.now();
  if (time > lastTime) {
    lastTime = time;
    lastTail = randomInt(TAIL_RANGE / 2);
  } else {
    lastTail += 1;
  }
  return `${prefix}_${lastTime.toString(36).padStart(9, '0')}${lastTail.toString(36).padStart(7, '0')}`;
}

export function isId(prefix: string, text: string): boolean {
  return new RegExp(`^${prefix}_[\\da-z]{16}$`).test(text);
}
