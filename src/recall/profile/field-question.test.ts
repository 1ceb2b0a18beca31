import { expect, it } from 'vitest';
import { askedAbout, fieldQuestion } from './field-question.js';

it.each([
  ['The town where the user lives', 'Where do I live?'],
  ['The city in which the user lives', 'Which city do I live in?'],
  ['The company the user works for', 'What company do I work for?'],
  ['Medicines that the customer takes.', 'What medicines do I take?'],
  ['What the user is allergic to', 'What am I allergic to?'],
  ['Where the user was born', 'Where was I born?'],
  ["Where the user's partner works", 'Where does my partner work?'],
  ['Which laptop the user has', 'Which laptop do I have?'],
  ['Whether the user smokes', 'Do I smoke?'],
  ['Which database the project uses', 'Which database do we use?'],
  ['Where does the user live?', 'Where do I live?'],
  ['Shoe size (EU)', 'What is my shoe size?'],
  ['Occupation of the user', 'What is my occupation?'],
  ["The user's diet, such as vegan or halal", 'What is my diet?'],
  ["Names of the user's pets", 'What are the names of my pets?'],
  ['Their time zone', 'What is my time zone?'],
])('asks for "%s"', (description, question) => {
  expect(fieldQuestion(description)).toBe(question);
});

it.each([
  ['Where do I live?', 'Where does Ana live?'],
  ['What am I allergic to?', 'What is Ana allergic to?'],
  ['Which database do we use?', "Which database does Ana's team use?"],
  ["What is my dog's name?", "What is Ana's dog's name?"],
])('puts "%s" about someone else', (question, asked) => {
  expect(askedAbout('Ana', question)).toBe(asked);
});
