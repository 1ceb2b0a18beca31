import {
  type Clause,
  isPassive,
  isProgressive,
  modalOf,
  tenseOf,
  tokensOf,
  verbOf,
} from '../english/clause.js';
import { baseOf, formOf, isPlural, singular } from '../english/inflect.js';
import { categorized, endOfNounPhrase, headOf, isCompanion, isNameLike } from '../english/noun-phrase.js';
import { is, isNominal, says, type Token, wording } from '../english/token.js';
import { LIGHT_VERBS, LIGHT_WORDS, UNDECIDED } from '../vocabulary/concepts.js';
import {
  type Cue,
  IN_THE_MOMENT,
  PASSING_STATES,
  ROUTINE,
  SMALL_TALK,
  STANDING,
} from '../vocabulary/discourse.js';
import { FIRST_PERSON, SECOND_PERSON } from '../vocabulary/grammar.js';
import { BELONGINGS, HEALTH, ON_SCREEN, WORK } from '../vocabulary/nouns.js';
import {
  ACTIVITIES,
  CONVERSATIONAL_VERBS,
  MALFUNCTIONS,
  NEEDING_OBJECTS,
  OBLIGING,
  POLICY_VERBS,
  TASK_VERBS,
  WANTING_VERBS,
} from '../vocabulary/verbs.js';
import { isClear } from './clarity.js';

/** What surrounds a clause. */
export interface Setting {
  cues: ReadonlySet<Cue>;
  /** "You" is another person, not an assistant. */
  amongPeople: boolean;
  /** The message asks for something. */
  asking: boolean;
}

function isInformative(token: Token): boolean {
  if (is(token, 'NAME', 'CODE', 'NUM', 'DATE', 'QUOTE')) return true;
  const base = is(token, 'VERB') ? baseOf(token.word) : singular(token.word);
  if (is(token, 'VERB') && CONVERSATIONAL_VERBS.has(base)) return false;
  if (is(token, 'VERB') && ACTIVITIES.has(base)) return true;
  return (
    is(token, 'NOUN', 'VERB', 'ADJ') &&
    !SMALL_TALK.has(base) &&
    !SMALL_TALK.has(token.word) &&
    !(is(token, 'VERB') ? LIGHT_VERBS : LIGHT_WORDS).has(base)
  );
}

/** Has a name, a number, a time or a literal. */
function isSpecific(tokens: Token[]): boolean {
  return (
    tokens.some(
      (token) =>
        isNameLike(token) ||
        is(token, 'NUM', 'DATE') ||
        /[^ ]days$|^(?:daily|nightly|weekly|monthly)$/.test(token.word),
    ) || categorized(tokens).length > 0
  );
}

function isAboutWork(tokens: Token[]): boolean {
  return tokens.some((token) => WORK.has(singular(token.word)));
}

function isStandingCommand(clause: Clause, { cues, amongPeople }: Setting): boolean {
  const tokens = tokensOf(clause);
  const verb = verbOf(clause);
  if (
    amongPeople ||
    says(clause.rest[0], 'mind') ||
    (says(tokens[0], 'if') && !says(tokens[1], 'you i a an'))
  )
    return false;
  if (/^(?:call|address|refer)$/.test(verb) && clause.rest.slice(0, 2).some((token) => says(token, 'me')))
    return true;
  if (cues.has('rules') || cues.has('decision') || cues.has('lesson')) return true;
  if (verb === 'let')
    return (
      says(clause.rest[0], 'us') &&
      says(clause.rest[1], 'go use stick switch standardize standardise') &&
      isSpecific(clause.rest) &&
      !says(clause.rest[2], 'to over through')
    );
  if (STANDING.test(wording(tokens)))
    return (
      !/(?:repo|repository|project|codebase)$/.test(STANDING.exec(wording(tokens))?.[0] ?? '') ||
      POLICY_VERBS.has(verb) ||
      clause.verbs.length > 1
    );
  if (
    says(clause.lead[0], 'if when') &&
    says(clause.lead[1], 'you') &&
    !says(clause.lead[2], 'can could want need are have get')
  )
    return true;

  const object = clause.rest.slice(0, endOfNounPhrase(clause.rest));
  const isNegated = clause.verbs.some((token) => is(token, 'NOT'));
  // "Don't touch vendor/" outlasts the task, and so does "run the tests with `make check`".
  if (isNegated && isSpecific(clause.rest) && !/\b(?:here|yet|now)\b/.test(wording(tokens))) return true;
  if (
    /^(?:run|build|deploy|start)$/.test(verb) &&
    says(clause.rest.at(-2), 'with using via') &&
    is(clause.rest.at(-1), 'CODE')
  )
    return true;
  const isGeneric =
    !is(object[0], 'DET', 'POSS', 'NUM') &&
    (isPlural(object.at(-1)?.word ?? '') ||
      categorized(object).length > 0 ||
      formOf(clause.rest[0]?.word ?? '') === 'ing');
  return (
    isGeneric && (POLICY_VERBS.has(verb) || isNegated) && !/\b(?:here|for now|this)\b/.test(wording(tokens))
  );
}

function isPermission(clause: Clause, setting: Setting): boolean {
  const words = wording([...clause.subject, ...clause.verbs, ...clause.rest, ...clause.lead]);
  if (setting.amongPeople || (CONVERSATIONAL_VERBS.has(verbOf(clause)) && !STANDING.test(words)))
    return false;
  const permits =
    /^you (?:\w+ ){0,3}(?:allowed|permitted|permission|free to|must|may)\b|^you (?:do not|never) (?:need|have) to/.test(
      words,
    );
  return (
    permits ||
    (/^you (?:\w+ )?(?:can|should|need|have to)/.test(words) &&
      (STANDING.test(words) || /\bwithout\b|^you can not/.test(words)))
  );
}

/** Wanting is lasting when it is a wish for one's life or a standing preference, not the present request. */
function isLastingWish(clause: Clause, { amongPeople, asking }: Setting): boolean {
  const { rest } = clause;
  if (STANDING.test(wording(tokensOf(clause)))) return true;
  const action = says(rest[0], 'to') ? rest[1] : undefined;
  if (amongPeople) return !action || !CONVERSATIONAL_VERBS.has(action.word);
  if (!action) {
    const object = rest.slice(0, endOfNounPhrase(rest));
    return (
      !says(rest[0], 'you for a an the some help') &&
      (isPlural(object.at(-1)?.word ?? '') ? !asking : rest.some(({ word }) => HEALTH.has(word)))
    );
  }
  return (
    !TASK_VERBS.has(action.word) ||
    (says(action, 'be') && says(rest[2], 'a an')) ||
    (!asking && isSpecific(rest)) ||
    rest.filter((token) => is(token, 'NAME', 'DATE')).length > 1
  );
}

function isAboutSpeaker(clause: Clause, setting: Setting): boolean {
  const { rest, verbs } = clause;
  const verb = verbOf(clause);
  const modal = modalOf(clause);
  const specific = isSpecific(rest);
  if (IN_THE_MOMENT.test(wording([...verbs, ...rest]))) return false;
  if (UNDECIDED.test(wording(tokensOf(clause))))
    return (
      !/\b(?:tell|know|wonder\w*|see|check|ask\w*)\b/.test(wording(verbs)) &&
      (specific || says(clause.subject[0], 'we') || !setting.asking)
    );
  const isAfter =
    (verb === 'expect' &&
      isProgressive(clause) &&
      rest.some((token) => isCompanion(token) || says(token, 'twins'))) ||
    (verb === 'look' && says(rest[0], 'for after')) ||
    (verb === 'think' &&
      isProgressive(clause) &&
      says(rest[0], 'of about') &&
      formOf(rest[1]?.word ?? '') === 'ing');
  if (CONVERSATIONAL_VERBS.has(verb) && !isAfter) {
    const takesThing =
      /^(?:see|know|check)$/.test(verb) && !rest.some((token) => is(token, 'WH', 'AUX', 'SUB', 'PRON'));
    return takesThing && (specific || rest.some(isCompanion) || /\b(?:every|anymore)\b/.test(wording(rest)));
  }
  if (modal === 'would')
    return (
      verbs.some((token) => says(token, 'rather prefer')) ||
      (/^(?:like|love)$/.test(verb) &&
        (setting.amongPeople || !setting.asking || STANDING.test(wording(rest))) &&
        isLastingWish(clause, setting))
    );
  const isMusing = modal === 'can' && tokensOf(clause).some((token) => says(token, 'maybe perhaps'));
  if (isMusing || modal === 'could' || (modal === 'should' && says(clause.subject[0], 'i'))) return false;
  if (modal && /^(?:will|might|may|should)$/.test(modal))
    return (
      specific || STANDING.test(wording(tokensOf(clause))) || (setting.amongPeople && !TASK_VERBS.has(verb))
    );
  if (modal === 'can' && TASK_VERBS.has(verb) && !/^(?:have|do|handle)$/.test(verb))
    return specific && !setting.asking;
  if (WANTING_VERBS.has(verb) && tenseOf(clause) !== 'past')
    return (
      isLastingWish(clause, setting) ||
      (says(clause.subject[0], 'we') && /^need/.test(verb) && specific && !setting.asking)
    );
  const state =
    verb === 'be' || verb === 'get'
      ? rest.find((token) => !is(token, 'ADV', 'NOT', 'DET') && !says(token, 'bit little'))
      : verbs.at(-1);
  if (verb === 'be' && /^off to /.test(wording(rest)) && !specific) return false;
  if (
    says(clause.subject[0], 'we') &&
    [...clause.subject, ...verbs].some((token) => says(token, 'all')) &&
    setting.amongPeople
  )
    return false;
  if (says(state, 'afraid') && is(rest[rest.indexOf(state as Token) + 1], 'PRON')) return false;
  if (PASSING_STATES.has(state?.word ?? ''))
    return specific && rest.length > 3 && !says(state, 'sure curious sorry glad confused');
  if (
    !setting.amongPeople &&
    /^(?:get|have|run|hit|encounter|experience|face)$/.test(verb) &&
    rest.some(({ word }) => /^(?:error|exception|trouble|issue|problem|question|warning)s?$/.test(word))
  )
    return rest.some(({ word }) => HEALTH.has(word));
  if (isProgressive(clause) && setting.asking && /^(?:write|make|draft|put|do)$/.test(verb))
    return (
      specific ||
      rest.some(({ word }) => /^(?:novel|book|thesis|dissertation|phd|masters|degree)$/.test(word))
    );
  return true;
}

function isAboutOthers(clause: Clause, setting: Setting): boolean {
  const { subject, rest } = clause;
  const tokens = tokensOf(clause);
  const words = wording(tokens);
  const verb = verbOf(clause);
  const owned = subject.some((token) => FIRST_PERSON.has(token.word) || isCompanion(token));
  if (
    !subject.some(isNominal) &&
    !says(subject[0], 'there everyone nobody everything') &&
    !subject.some((token) => is(token, 'DATE', 'ADJ'))
  )
    return false;
  if (
    /^(?:would|could)$/.test(modalOf(clause) ?? '') ||
    (CONVERSATIONAL_VERBS.has(verb) && !/^(?:expect|check)$/.test(verb))
  )
    return false;
  if (
    UNDECIDED.test(words) ||
    setting.cues.has('lesson') ||
    setting.cues.has('decision') ||
    setting.cues.has('rules')
  )
    return true;

  const obliges =
    tokens.some(({ word }) => OBLIGING.has(word)) ||
    /\b(?:always|never|ha(?:s|ve) to|needs? to)\b/.test(words);
  const passing =
    isProgressive(clause) ||
    tokens.some(
      (token, index) =>
        !(isPassive(clause) && (subject.includes(token) || isSpecific(rest))) &&
        MALFUNCTIONS.has(is(token, 'VERB') ? baseOf(token.word) : token.word) &&
        !(is(token, 'NOUN', 'ADJ') && is(tokens[index + 1], 'NOUN')) &&
        !says(tokens[index + 1], 'to'),
    );
  if (
    !setting.amongPeople &&
    passing &&
    !obliges &&
    !subject.some(isCompanion) &&
    !(isProgressive(clause) && subject.some((token) => is(token, 'NAME'))) &&
    !tokens.some((token) => is(token, 'DATE'))
  )
    return false;
  if (owned)
    return !ON_SCREEN.has(headOf(subject) ?? '') || BELONGINGS.has(headOf(subject) ?? '') || isSpecific(rest);
  const isNamed =
    subject.filter((token) => is(token, 'NOUN', 'NAME', 'CODE', 'ADJ')).length > 1 &&
    (obliges || isSpecific(rest));
  const isDraft = says(subject[0], 'the') && ON_SCREEN.has(headOf(subject) ?? '');
  if (
    isDraft &&
    (modalOf(clause) !== undefined ||
      tenseOf(clause) === 'past' ||
      subject.some((token) => is(token, 'OF'))) &&
    modalOf(clause) !== 'must'
  )
    return false;
  if (ON_SCREEN.has(headOf(subject) ?? '') && !isPlural(subject.at(-1)?.word ?? '') && !isNamed) return false;
  const mentionsSpeaker = tokens.some((token) => FIRST_PERSON.has(token.word));
  if (
    mentionsSpeaker &&
    (setting.amongPeople || !setting.asking || isSpecific(tokens) || says(rest[0], 'my our me us'))
  )
    return true;
  if (setting.amongPeople) return isSpecific(rest) && subject.some((token) => is(token, 'NAME'));
  // "A train leaves at three" sets a scene.
  if (says(subject[0], 'a an') && !obliges) return false;
  if (isAboutWork(tokens))
    return (
      obliges ||
      isSpecific(tokens) ||
      (tenseOf(clause) === 'present' && rest.some(isNominal) && !setting.asking)
    );
  return (
    isSpecific(rest) ||
    (says(subject[0], 'the') &&
      rest.some(isNominal) &&
      /\b(?:these days|nowadays|instead|rather than)\b/.test(words)) ||
    (isSpecific(subject) && (rest.some(isNominal) || says(rest.at(-1), 'off over'))) ||
    /allowed|permitted|banned|forbidden|required|must/.test(words)
  );
}

/** Whether a clause is worth remembering: it informs, it lasts, and it is clear without its conversation. */
export function isWorthKeeping(clause: Clause, setting: Setting): boolean {
  const tokens = tokensOf(clause);
  const { subject, verbs, rest } = clause;
  if (!isClear(clause) || (subject.length > 0 && verbs.length === 1 && verbOf(clause) === 'let'))
    return false;
  if (setting.amongPeople && tokens.some(({ word }) => SECOND_PERSON.has(word))) return false;
  if (subject.length === 0)
    return (
      rest.some((token) => isNominal(token) || is(token, 'VERB', 'ADJ')) && isStandingCommand(clause, setting)
    );
  const isSpeaker =
    (subject.some((token) => says(token, 'i we me')) && subject.at(-1)?.tag === 'PRON') ||
    says(subject[0], 'i we me');
  const main = verbs.at(-1) as Token;
  // A verb is enough when it needs no object: "I smoke", "my dog died".
  const informs =
    [...clause.lead, ...rest].some(
      (token) => isInformative(token) && !(isSpeaker && is(token, 'DATE') && !isInformative(main)),
    ) ||
    (isInformative(main) &&
      rest.every((token) => is(token, 'ADV', 'DATE', 'PREP', 'NOT') || says(token, 'me')) &&
      (!NEEDING_OBJECTS.has(baseOf(main.word)) || subject.length > 1)) ||
    (!isSpeaker && OBLIGING.has(main.word) && subject.some(isInformative)) ||
    (ROUTINE.test(wording(tokens)) && !CONVERSATIONAL_VERBS.has(verbOf(clause)) && verbOf(clause) !== 'be');
  const isVerdict =
    !isSpeaker &&
    verbOf(clause) === 'be' &&
    rest.some((token) => says(token, 'main master fine ok okay off over favourite favorite')) &&
    subject.some(isInformative);
  if (!informs && !(isVerdict && (isAboutWork(subject) || /favou?rite|off|over/.test(wording(rest)))))
    return false;

  if (says(subject[0], 'you')) return isPermission(clause, setting);
  if (
    tokens.some(({ word }) => SECOND_PERSON.has(word)) &&
    !(STANDING.test(wording(tokens)) && tenseOf(clause) !== 'past') &&
    !/^(?:prefer|like|hate|love)$/.test(verbOf(clause))
  )
    return false;
  return isSpeaker ? isAboutSpeaker(clause, setting) : isAboutOthers(clause, setting);
}
