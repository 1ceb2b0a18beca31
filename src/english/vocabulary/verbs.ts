import { byPhrase, phraseSet, phrases, words } from './lists.js';

/** Verbs about the conversation or a passing thought, which say nothing lasting. */
export const CONVERSATIONAL_VERBS = words(`wonder ask mean say tell mention see hear understand agree disagree
  appreciate hope wish bet guess imagine suppose forget remember notice thank apologize apologise think believe know
  doubt assume expect seem sound look check paste attach type click misread promise swear admit reckon figure wait
  realize realise recall confirm repeat suspect feel miscount misspeak misremember`);

/** They report an opinion, and what follows is what matters. */
export const HEDGING_VERBS = words('think believe guess reckon suspect suppose assume');

/** They say what the speaker is after, which is often just the present request. */
export const WANTING_VERBS = words('want need try hope look attempt struggle');

/** What one asks an assistant to do, or to help with. */
export const TASK_VERBS =
  words(`make know write draft fix understand implement create get find figure add remove
  delete update check ensure see ask do use set test debug run send explain work convert translate calculate
  generate list show give put change rename refactor optimize optimise improve handle integrate configure install
  decide choose pick come plan prepare talk discuss share hear say tell think help be have keep look review
  confirm verify include avoid sort clarify read reply respond print parse call`);

/** What one does to a text or a list. */
export const EDITING_VERBS = words(
  'add remove delete update edit revise amend modify adjust revert undo rephrase reword',
);

/** With no subject, these are about the speaker ("love sushi"), and are not commands. */
export const SELF_VERBS = words('love hate like prefer enjoy adore dislike live own speak miss need want');

/** Verbs that start a standing instruction when their object is a whole class of things. */
export const POLICY_VERBS = words('use keep prefer avoid stick default treat follow indent stop');

/** Verbs that are about the speaker when negated without a subject ("don't eat pork"). */
export const HABIT_VERBS = words('eat drink smoke drive have stand work wear own');

export const LIKING =
  phrases(`like, love, enjoy, adore, prefer, fancy, be into, be fan of, be fond of, be keen on,
  be obsessed with, be passionate about, be crazy about, be interested in, get into, rather have, rather,
  be drawn to, be partial to, be captivated by, be fascinated by, be mad about, gravitate towards, be hooked on`);

export const DISLIKING = phraseSet(`hate, dislike, detest, loathe, despise, go off, be sick of, be tired of,
  be fed up with, be over, be bored of, be bored with, fall out of love with, be put off by, lose interest in`);

/** What follows these no longer holds. */
export const ENDING =
  phraseSet(`stop, quit, give up on, give up, graduate from, sell, ditch, abandon, retire from,
  resign from, get rid of, break up with, split up with, split from, divorce, move out of, move away from, move off,
  migrate off, be done with, be off, come off, remove, discontinue, deprecate, decommission, shut down, scrap, cut out,
  drop out of, step down as, step down from, lay off from, fire from, rehome, give away, outgrow, grow out of,
  recover from, pay off, unsubscribe from, uninstall, call off, retire, revoke,
  pull out of, pull out from, back out of, withdraw from, step back from, step away from, walk away from, opt out of,
  bow out of, pack in, jack in, bin, axe, kill, kill off, chuck, dump, junk, shelve, sunset, phase out, rip out, tear out,
  strip out, tear down, take down, turn off, switch off, wind down, delete, disable, get off, wean off, swear off,
  let go of, part with, part ways with, do away with, trade in, hand in, terminate, kick, be finished with`);

/** These end a thing or merely happen to it, as its wording shows. */
export const MAYBE_ENDING = phraseSet('leave, drop, cancel, finish, close, end, lose, lift');

/** Their subject is no more. */
export const PERISHING =
  phraseSet(`die, pass away, break up, split up, divorce, be over, be gone, be off, cancel,
  call off, end, close, shut down, retire, deprecate, decommission, remove, drop, scrap, leave, quit, lift, abolish, axe, shelve, expire,
  fall through, be no more, be history, be dead`);

/** They name the new value after "to", or after "for" or "with". Some only ever change an amount or a date. */
export const CHANGING = byPhrase({
  to: `switch, move, change, migrate, upgrade, downgrade, update, bump, postpone, reschedule, rename, transfer, convert,
    port, shift, relocate, promote, revert, rewrite, reassign, hand, flip, pivot, repoint`,
  amount:
    'raise, lower, increase, decrease, reduce, push, extend, shorten, cut, drop, go, rise, bring, set, up, delay, slip, grow, jump, fall',
  for: 'replace, swap, trade, exchange, ditch, leave, dump, sell, abandon, quit',
});

/** In the past tense, these still tell how things stand now. */
export const ONSET_VERBS =
  words(`start begin join become turn adopt buy get marry choose pick decide settle accept
  land sign enrol enroll take go rewrite hire name`);

export const DECIDING = phraseSet(
  'decide, choose, go with, settle on, opt, pick, agree, stick with, standardize on, standardise on',
);

/** One may do these to any number of things, so a new object never displaces an old one. */
export const ACCUMULATING_VERBS =
  words(`have own like know speak support include contain need require visit want
  collect learn read watch follow offer accept allow depend call handle expose provide cover sell make maintain
  help integrate send return eat`);

/** They say where a thing is or what it rests on, and differ only in flavour. */
export const PLACING_VERBS =
  words(`be run host live sit locate deploy store keep go listen serve build write base
  save put reside belong happen hold take power ship publish point`);

/** Who does this to a thing is one of that thing's attributes. */
export const HEADING = byPhrase({
  owner: 'own, be responsible for, be in charge of, take over, look after',
  lead: 'lead, head, head up',
  manager: 'manage',
});

/** Participles and adjectives that negate the permission which they speak of. */
export const FORBIDDING = words(
  'forbidden banned prohibited disallowed disabled unsupported avoid off-limits',
);

/** Predicates that state a requirement or a permission. */
export const OBLIGING = words(
  'must should shall allowed permitted forbidden banned prohibited required mandatory require requires supposed',
);

/** Alone, these say too little: "I tried", "it changed". */
export const NEEDING_OBJECTS =
  words(`try change move switch like love hate want finish stop fix work win lose leave
  find learn read add update enjoy help miss manage care plan consider return arrive fail pass break joke kid chat talk`);

/** Words of a bug report, which is stale once the bug is fixed. */
export const MALFUNCTIONS =
  words(`fail crash hang throw break broken flaky slow stuck freeze error errors nothing wrong
  missing blank empty red down failing undefined null return show`);

/** What follows these has not come about. */
export const PLANNING_VERBS = words('want plan hope intend think consider aim dream try need apply expect');

/** Light verbs that are also things to do for their own sake. */
export const ACTIVITIES = words('run write');

/** Phrases, under the one verb that says the same. */
export const PLAINER = byPhrase({
  wakes: 'get up, wake up',
  sleeps: 'go to bed, go to sleep',
  goes: 'end up',
});

/** Only people do these, so a capitalized word before one is a name, even "Bob" or "Rose". */
export const HUMAN_VERBS =
  words(`works lives speaks likes loves hates prefers enjoys owns leads manages plays drives studies
  teaches reviews reports wants thinks says said spent married joined met bought visited`);

/** Participles that describe the speaker: "based in Leeds" is "I am based", but "moved" is "I moved". */
export const DESCRIBING = words(
  'based located employed married engaged obsessed interested hooked pumped excited stoked thrilled',
);

/** Participles of what happens to one: "born in Leeds" is "I was born". */
export const BEFALLING = words('born raised diagnosed promoted hired laid fired');

/** The preposition that joins a place to each verb, where it isn't "in". */
export const PLACE_PREPOSITIONS = byPhrase({ at: 'work, study, shop', with: 'bank', to: 'go, move, deploy' });

/** People named for what they do, under the verb: "a jazz fan" likes jazz. */
export const DOERS = byPhrase({
  likes: 'fan, lover, enthusiast',
  plays: 'player',
  speaks: 'speaker',
  has: 'owner',
  drinks: 'drinker',
});

/** After "cannot", these tell of a dislike. */
export const BEARING = words('stand bear abide stomach handle face');

/** Words that may stand inside a verb phrase without changing it: "start (a new) job at". */
export const PADDING = words(
  'a an their new big huge full part time full-time part-time right completely himself herself themselves',
);

/** Their subject is the new holder of a role. */
export const SUCCEEDING = phraseSet('become, take over as, step in as');
