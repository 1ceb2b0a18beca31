import { existsSync } from 'node:fs';

export const CHROMIUM = process.env.SEDIMENT_TEST_CHROMIUM ?? '/usr/bin/chromium';

/** A browser that is asked for by name is never skipped: its tests fail if it is missing. */
export const hasBrowser = process.env.SEDIMENT_TEST_CHROMIUM !== undefined || existsSync(CHROMIUM);
