import { existsSync } from 'node:fs';

export const CHROMIUM = process.env.SEDIMENT_TEST_CHROMIUM ?? '/usr/bin/chromium';
export const hasBrowser = existsSync(CHROMIUM);
