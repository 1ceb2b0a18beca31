import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCli } from '../support/cli.js';

test.each(['native', 'wasm'])('ask answers through the real reader on the %s runtime', async (runtime) => {
  const cli = testCli({ SEDIMENT_READER: 'true', SEDIMENT_RUNTIME: runtime });
  await cli.run(['remember', 'Staging runs on port 8443.']);
  const { code, stdout } = await cli.run(['ask', 'Which port does staging use?']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^(port )?8443\n {2}“Staging runs on port 8443/);
});

test('without its reader, ask gives a sentence, and says on stderr how to get it', async () => {
  const cli = testCli({ SEDIMENT_READER: 'true', HF_HUB_OFFLINE: '1' });
  const env = { SEDIMENT_CACHE: join(cli.folder, 'empty') };
  await cli.run(['remember', 'Staging runs on port 8443.']);
  const { code, stdout, stderr } = await cli.run(['ask', 'Which port does staging use?'], { env });
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Staging runs on port 8443\.\n/);
  expect(stderr).toMatch(/whole sentences.*sediment models fetch/);
});
