import { FRAGMENTS } from '../../../../english/date-phrases.js';
import { NUMBER_WORDS } from '../../../../english/grammar.js';
import type { Form } from '../../../../english/question-form.js';

const NUMBER = `\\d|\\b(?:${[...NUMBER_WORDS.keys()].join('|')}|thousand|million|dozen|half|once|twice|few|several|couple|second|third|fourth|fifth)\\b`;
const PERIOD =
  '\\b(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|night|week(?:end|day)?|fortnight|month|quarter|year|decade|morning|afternoon|evening)s?\\b';
const CALENDAR = `\\b(?:${FRAGMENTS.weekday}|${FRAGMENTS.month}|${FRAGMENTS.season})s?\\b`;
const TIME = new RegExp(
  `${NUMBER}|${PERIOD}|${CALENDAR}|\\b(?:today|tonight|tomorrow|yesterday|noon|midday|midnight|when|whenever|after|before|during)\\b`,
  'i',
);

/** What an answer must look like, for the questions that say. */
export const SHAPES: Partial<Record<Form, RegExp>> = {
  amount: new RegExp(NUMBER, 'i'),
  duration: new RegExp(`\\d|${PERIOD}|\\b(?:since|until|ages|while|forever)\\b`, 'i'),
  frequency: new RegExp(
    `${NUMBER}|${PERIOD}|${CALENDAR}|ly\\b|\\b(?:every|each|often|always|never|sometimes)\\b`,
    'i',
  ),
  time: TIME,
  date: TIME,
};

/** Whether some words have the shape that the question calls for, such as a number for "how many". */
export function hasShape(form: Form, text: string): boolean {
  return SHAPES[form]?.test(text) ?? true;
}
