import { CHROMIUM, hasBrowser } from './chromium.js';

const servers = {
  SEDIMENT_TEST_POSTGRES: 'PostgreSQL',
  SEDIMENT_TEST_POSTGRES_BIN: 'PostgreSQL restart and password',
  SEDIMENT_TEST_OLLAMA: 'Ollama',
  SEDIMENT_TEST_LLAMA_CPP: 'llama.cpp',
  SEDIMENT_TEST_CLIENTS: 'real client',
};

export default function announceSkips() {
  if (!hasBrowser)
    console.warn(`Skipping the browser tests: there is no ${CHROMIUM}. Set SEDIMENT_TEST_CHROMIUM.`);
  for (const [variable, server] of Object.entries(servers)) {
    if (!process.env[variable]) console.warn(`Skipping the ${server} tests: ${variable} is not set.`);
  }
}
