import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { scratchFolder } from './support/databases.js';

async function start(args = [], env = {}) {
  const options = { env: { ...process.env, NO_COLOR: '1', ...env } };
  return promisify(execFile)(process.execPath, ['--import', 'tsx', 'demo/main.ts', ...args], options);
}

describe('npm start', () => {
  it('shows memories, a history, cited answers and an abstention', async () => {
    const { stdout } = await start();
    expect(stdout).toMatch(/● Noor is allergic to walnuts/);
    expect(stdout).toMatch(/Something that changed\s+● .*\n[\s\S]*○ /);
    expect(stdout).toMatch(/Where does Noor live now\?\nGlasgow\n +“/);
    expect(stdout).toMatch(/blood type\?\nI do not have enough/);
  });

  it("works on the user's own file with no model at hand, and says so", async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'chat.json'), JSON.stringify([{ role: 'user', content: 'I live in Graz.' }]));
    const { stdout, stderr } = await start(['chat.json'], {
      INIT_CWD: folder,
      SEDIMENT_CACHE: folder,
      HF_HUB_OFFLINE: '1',
    });
    expect(stdout).toMatch(/Where does the user live\?\n.*Graz/);
    expect(stderr).toMatch(/keyword/i);
  });
});
