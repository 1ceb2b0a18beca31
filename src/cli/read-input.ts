import { createInterface } from 'node:readline/promises';
import { SedimentError } from '../memory/errors.js';
import { limits } from '../memory/limits.js';

/** The words given as arguments, or else what is piped in. */
export async function textFrom(words: string[]): Promise<string> {
  if (words.length > 0 && words.join(' ') !== '-') return words.join(' ');
  if (process.stdin.isTTY)
    throw new SedimentError('invalid_input', 'Give the text as an argument, or pipe it in.');
  let text = '';
  for await (const chunk of process.stdin.setEncoding('utf8')) {
    text += chunk;
    if (text.length > limits.message)
      throw new SedimentError('limit_exceeded', `stdin: over ${limits.message} characters.`);
  }
  if (text.trim() === '')
    throw new SedimentError('invalid_input', 'There is no text: give it as an argument, or pipe it in.');
  return text;
}

export async function confirmed(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(?:es)?$/i.test((await terminal.question(`${question} [y/N] `)).trim());
  } finally {
    terminal.close();
  }
}
