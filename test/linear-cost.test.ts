import { expect, test } from 'vitest';
import { z } from 'zod';
import { findDates } from '../src/english/dates.js';
import { isEnglish, isForeign } from '../src/english/language.js';
import { proseOf, sentenceStretches } from '../src/english/prose.js';
import { attributeAsked, needsHistory, needsReader } from '../src/english/question-form.js';
import { tag } from '../src/english/tag.js';
import { tokenize, withoutStop } from '../src/english/tokens.js';
import { wordsIn } from '../src/english/words.js';
import { ungrounded } from '../src/memory/rules/grounding.js';
import { cleanText } from '../src/memory/text/clean-text.js';
import { wrapRecalled } from '../src/memory/text/recalled-marker.js';
import { locateQuote, locateSpan } from '../src/memory/text/spans.js';
import { findJson } from '../src/models/language/json.js';
import { oneLine } from '../src/models/language/prompt-text.js';
import { excerptOf, passagesOf } from '../src/recall/passages.js';
import { analyseMemory } from '../src/storage/search/entry.js';
import { pumpedTexts, slowTexts } from './support/growth.js';
import { testStore } from './support/stores.js';

const SAID = '2026-03-10T10:00:00Z';

test('the check tells quadratic work from linear', async () => {
  const texts = [['', 'a', '!']];
  expect(await slowTexts((text) => /[\p{L}\d]+$/u.test(text), texts)).toEqual(texts);
  expect(await slowTexts((text) => [...text], texts, 1_000_000)).toEqual([]);
});

test.each(
  Object.entries({
    cleaning: (text) => wrapRecalled(cleanText(text)),
    indexing: (claim) => analyseMemory({ id: 'm', scope: 'global', claim }),
    passages: (text) => [passagesOf(text), excerptOf(text, new Map([['live', 1]]), undefined)],
    grounding: (text) => [
      locateQuote('I live in Leeds.', text),
      isEnglish(text),
      locateSpan('The user lives in Leeds.', text),
      ungrounded('Ana has had 2 cats since 3 May 2020.', { texts: [text], saidAt: [SAID] }),
    ],
    prose: (text) => proseOf(text),
    sentences: (text) => [sentenceStretches(text), withoutStop(text), isForeign(text), wordsIn(text)],
    tagging: (text) => tag(tokenize(text, { said: SAID })),
    dates: (text) => findDates(text, SAID),
    questions: (text) => [needsHistory(text), needsReader(text), attributeAsked(text)],
    "a model's text": (text) => [oneLine(text), findJson(text, z.object({ a: z.string() }))],
  }),
)('%s takes linear time, and never throws', async (_name, run) => {
  expect(await slowTexts(run, pumpedTexts(40))).toEqual([]);
});

test('a message takes linear time from add to ask', async () => {
  const store = await testStore();
  let subjects = 0;
  async function run(text) {
    const memory = store.subject(`subject-${subjects++}`);
    await memory.add([{ role: 'user', content: text, at: SAID }]);
    await memory.consolidate();
    await memory.context(`Why ${text}`);
    await memory.ask(`Why ${text}`);
    await memory.ask('Where do I live?');
  }
  // A full round trip is slow, and the tests above have tried every text on each parser, so this tries a third.
  const texts = pumpedTexts(10).filter((_, index) => process.env.FUZZ_SEED || index % 3 === 0);
  expect(await slowTexts(run, texts, 12_000)).toEqual([]);
});
