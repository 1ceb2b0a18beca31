import { formOf } from './form.js';
import { outlookOf } from './outlook.js';

/** An old value answers a question about the past, and is what makes "Do I still ...?" a no. */
export function needsHistory(question: string): boolean {
  return outlookOf(question) !== 'present' || formOf(question) === 'yes-no';
}

/** Code settles a yes or no, and the date of something that happened. */
export function needsReader(question: string): boolean {
  const form = formOf(question);
  return form !== 'yes-no' && (form !== 'date' || outlookOf(question) === 'present');
}
