import { expect, it } from 'vitest';
import { pythonClient } from '../../clients/python/generate/python-client.js';

it.each(Object.entries(pythonClient()))(
  "keeps the Python client's %s in step with the OpenAPI document (npm run generate)",
  async (name, content) => {
    await expect(content).toMatchFileSnapshot(`../../clients/python/src/sediment_memory/${name}`);
  },
);
