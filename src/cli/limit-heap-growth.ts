import { setFlagsFromString } from 'node:v8';

/**
 * For a command that runs until it is stopped. Requests that wait leave garbage in the old generation, which V8
 * would let grow to four times what is live.
 */
export function limitHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=50');
}
