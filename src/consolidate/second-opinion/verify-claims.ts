import { describeTime } from '../../memory/time.js';
import { escapeXml, oneLine } from '../../models/language/escape-text.js';
import type { LanguageModel } from '../../models/language/language-model.js';
import type { ClaimInDoubt, Verification } from '../../roles.js';
import { askEach, type Questionnaire } from './ask-each.js';

const VERIFICATION: Questionnaire<Verification> = {
  purpose: 'verification',
  system: `Each question has some messages, and a claim that was drawn from them. Judge the claim by those messages and the stored memory, if one is shown.
supported: they state it or plainly imply it. A paraphrase, a translation, a sum or a date worked out from their time will do, and so will a proposal that the person accepts.
unsupported: it differs in who, what, how much or when; or it is only asked, supposed, joked, pasted, declined or since corrected.
unclear: the messages don't show enough to tell.`,
  answers: ['supported', 'unsupported', 'unclear'],
  control: {
    question: render({
      said: [{ speaker: 'Tove', at: null, text: 'My neighbour keeps bees, and I could never do that.' }],
      claim: 'Tove keeps bees.',
    }),
    answer: 'unsupported',
  },
};

/** Has a general model look again at claims that code could not settle. */
export function verifyClaims(
  model: LanguageModel,
  claims: ClaimInDoubt[],
  signal?: AbortSignal,
): Promise<(Verification | undefined)[]> {
  return askEach(model, VERIFICATION, claims.map(render), signal);
}

function render({ said, claim, known }: ClaimInDoubt): string {
  const lines = [
    ...(known === undefined ? [] : [`Stored: ${known}`]),
    ...said.map(
      ({ speaker, at, text }) => `Message from ${speaker}${at ? `, ${describeTime(at)}` : ''}: ${text}`,
    ),
    `Claim: ${claim}`,
  ];
  return lines.map((line) => escapeXml(oneLine(line))).join('\n');
}
