import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { type ErrorCode, SedimentError, throwIfAborted } from '../../memory/errors.js';
import { workerScript } from '../../models/local/worker-script.js';
import { documentLimits, formatMib } from '../limits.js';

export type Conversion = { pdf: Uint8Array } | { html: string };
export type Converted = { text: string } | { code: ErrorCode; message: string };

const WATCH_MS = 100;

/** Begins a line of converted text that is a heading. Unicode reserves U+FDD0 for a program's own use. */
export function headingMark(level: number): string {
  return `\uFDD0${level} `;
}
export const MARKED_HEADING = /\uFDD0([1-6])(.*)/;

/**
 * Gives the text of a PDF or a web page, with its headings marked. A PDF's headings are its page numbers.
 * A small file can cost a parser any amount of time or memory, so it runs in a thread that can be stopped.
 */
export async function convertToText(conversion: Conversion, signal?: AbortSignal): Promise<string> {
  const { seconds, memory } = documentLimits;
  const script = workerScript('#convert-worker', 'PDFs and web pages are not read');
  const worker = new Worker(script, { workerData: conversion, execArgv: [] });

  // A thread's own limits cover only its heap, and a PDF's streams expand outside that.
  const [endsAt, ceiling] = [performance.now() + seconds * 1_000, process.memoryUsage.rss() + memory];
  const overrun = new AbortController();
  const watch = setInterval(() => {
    if (signal?.aborted || performance.now() > endsAt || process.memoryUsage.rss() > ceiling) overrun.abort();
  }, WATCH_MS);
  try {
    const [converted] = (await once(worker, 'message', { signal: overrun.signal })) as [Converted];
    if ('text' in converted) return converted.text;
    throw new SedimentError(converted.code, converted.message);
  } catch (cause) {
    throwIfAborted(signal);
    if (!overrun.signal.aborted) throw cause;
    const message = `Reading it takes more than ${seconds} seconds or ${formatMib(memory)} of memory. Split it.`;
    throw new SedimentError('limit_exceeded', message, { cause });
  } finally {
    clearInterval(watch);
    await worker.terminate();
  }
}
