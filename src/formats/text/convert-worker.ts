// The thread that turns a PDF or a web page into text. `convert.ts` starts it, and says why it is a thread.
import { randomUUID } from 'node:crypto';
import { parentPort, workerData } from 'node:worker_threads';
import type { FormatCallback } from 'html-to-text';
import { hasCode, messageOf, SedimentError } from '../../memory/errors.js';
import { documentLimits } from '../limits.js';
import { type Conversion, type Converted, headingMark } from './convert.js';

/** The converter leaves this where it stops descending. */
const TOO_DEEP = randomUUID();

/** Elements that are left out: invisible ones, images, navigation and private text. */
const NOT_CONTENT = 'head title script style noscript template svg img hr nav private [hidden]'.split(' ');

async function pdfToText(data: Uint8Array): Promise<string> {
  const { extractText, getDocumentProxy } = await import('unpdf');
  const pdf = await getDocumentProxy(data, { verbosity: 0 }).catch((cause) => {
    if (cause.name !== 'PasswordException') throw cause;
    throw new SedimentError('invalid_input', 'It needs a password. Save a copy without one.');
  });
  if (pdf.numPages > documentLimits.pages) {
    const most = documentLimits.pages.toLocaleString('en');
    throw new SedimentError('limit_exceeded', `A PDF may have ${most} pages. Split it.`);
  }
  const pages = (await extractText(pdf)).text.map((text, index) => `${headingMark(1)}${index + 1}\n${text}`);
  // Typesetting breaks words at the ends of lines.
  return pages.join('\n').replace(/(?<=\p{Ll})[-\u00AD\u2010]\n(?=\p{Ll})/gu, '');
}

async function htmlToText(html: string): Promise<string> {
  const { convert } = await import('html-to-text');
  const heading: FormatCallback = (element, walk, builder) => {
    builder.openBlock({ leadingLineBreaks: 2 });
    walk(element.children, builder);
    const mark = headingMark(Number(element.name?.slice(1)));
    builder.closeBlock({
      trailingLineBreaks: 2,
      blockTransform: (title) => mark + title.replaceAll('\n', ' '),
    });
  };
  const line = { format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } };
  const text = convert(html, {
    wordwrap: false,
    limits: { maxDepth: documentLimits.nesting, maxInputLength: html.length, ellipsis: TOO_DEEP },
    formatters: { heading },
    selectors: [
      ...NOT_CONTENT.map((selector) => ({ selector, format: 'skip' })),
      ...['tr', 'dt', 'dd', 'caption', 'figcaption', 'summary', 'address'].map((selector) => ({
        selector,
        ...line,
      })),
      ...['td', 'th'].map((selector) => ({ selector, format: 'inlineSurround', options: { suffix: ' | ' } })),
      { selector: 'a', format: 'inline' },
    ],
  });
  if (!text.includes(TOO_DEEP)) return text;
  throw new SedimentError('limit_exceeded', `A web page may nest ${documentLimits.nesting} elements deep.`);
}

async function run(conversion: Conversion): Promise<Converted> {
  try {
    return { text: await ('pdf' in conversion ? pdfToText(conversion.pdf) : htmlToText(conversion.html)) };
  } catch (error) {
    if (hasCode(error, 'invalid_input', 'limit_exceeded'))
      return { code: error.code, message: error.message };
    return { code: 'invalid_input', message: `It is damaged: ${messageOf(error)}` };
  }
}

parentPort?.postMessage(await run(workerData));
