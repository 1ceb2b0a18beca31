import { expect, it } from 'vitest';
import { version } from '../package.json';
import { VERSION } from '../src/version.js';

it("states the package's version", () => {
  expect(VERSION).toBe(version);
});
