import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { CHROMIUM, hasBrowser } from './chromium.js';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** One browser for a file's tests. A page that it opens fails its test if it throws, breaks its policy or calls elsewhere. */
export function testBrowser() {
  const launched = hasBrowser ? chromium.launch({ executablePath: CHROMIUM }) : undefined;
  afterAll(async () => (await launched)?.close());

  return async function openPage(url, options = {}) {
    const page = await (await launched).newPage({ timezoneId: 'UTC', ...options });
    page.setDefaultTimeout(20_000);
    const faults = [];
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on(
      'request',
      (request) => request.url().includes(new URL(url).origin) || faults.push(request.url()),
    );
    await page.exposeFunction('reportFault', (fault) => faults.push(fault));
    await page.addInitScript(
      'addEventListener("securitypolicyviolation", (event) => reportFault(event.violatedDirective + event.sample))',
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** What axe finds serious or critical on the page as it stands, once it has loaded. */
export async function seriousViolations(page) {
  await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(AXE);
  const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"], preload: false })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
