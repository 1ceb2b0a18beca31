// Run as a process of its own: measure.ts TASK FILE DATABASE
import { readFileSync } from 'node:fs';
import { openStore } from '../../src/index.js';
import { NO_MODELS } from '../shared/no-models.js';

export interface Measured {
  messages: number;
  seconds: number;
  cpuSeconds: number;
  residentMb: number;
  failure?: string;
}

const [task, file = '', database] = process.argv.slice(2);

async function importFile(): Promise<{ messages: number }> {
  const store = await openStore({ database, ...NO_MODELS });
  const { added } = await store.subject('bench').import(file);
  await store.close();
  return { messages: added };
}

function parseWhole(): { messages: number; failure?: string } {
  try {
    const conversations: { mapping: object }[] = JSON.parse(readFileSync(file, 'utf8'));
    // Each conversation has a root and a hidden system message besides its dialogue.
    return { messages: conversations.reduce((sum, { mapping }) => sum + Object.keys(mapping).length - 2, 0) };
  } catch (error) {
    return { messages: 0, failure: (error as Error).message.slice(0, 40) };
  }
}

const [start, cpuStart] = [performance.now(), process.cpuUsage()];
const result = task === 'JSON.parse' ? parseWhole() : await importFile();
const { user, system } = process.cpuUsage(cpuStart);
const measured: Measured = {
  seconds: (performance.now() - start) / 1000,
  cpuSeconds: (user + system) / 1e6,
  residentMb: (process.resourceUsage().maxRSS * 1024) / 1e6,
  ...result,
};
console.log(JSON.stringify(measured));
