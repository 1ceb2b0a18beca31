/** A set of single words, written with spaces between them. */
export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** Phrases, written with commas between them. */
export function phrases(list: string): string[] {
  return list.split(',').flatMap((phrase) => phrase.trim().replace(/\s+/g, ' ') || []);
}

/** Maps every phrase of each group to the group's name. */
export function byPhrase<Name extends string>(groups: Record<Name, string>): ReadonlyMap<string, Name> {
  const entries = Object.entries(groups) as [Name, string][];
  return new Map(entries.flatMap(([name, list]) => phrases(list).map((phrase) => [phrase, name] as const)));
}

/** Function words and their parts of speech, which are looked up instead of tagged. */
export const CLOSED_CLASSES = byPhrase({
  PRON: `i, me, myself, mine, we, us, ourselves, ours, you, yourself, yours, he, him, himself, she, herself, hers,
    it, itself, they, them, themselves, theirs, there, something, anything, everything, nothing, someone, anyone,
    everyone, somebody, anybody, everybody, nobody`,
  POSS: 'my, our, your, his, her, its, their',
  DET: 'a, an, the, this, that, these, those, some, any, all, every, each, no, both, either, another, such',
  AUX: `am, is, are, was, were, be, been, being, have, has, had, do, does, did, will, would, can, could, shall,
    should, may, might, must`,
  NOT: 'not, never',
  PREP: `in, on, at, to, for, from, with, without, of, by, about, into, onto, over, under, through, via, per, as,
    near, between, behind, during, around, against, across, within, inside, outside, towards, toward, than,
    before, after, since, until, till, except, above, below, despite, besides, alongside, throughout, vs`,
  CONJ: 'and, or, but, &, nor',
  SUB: 'if, unless, because, although, though, while, whereas, whether, whenever',
  WH: 'what, which, who, whom, whose, where, when, why, how',
  ADV: `also, too, just, really, very, still, now, already, always, usually, often, sometimes, actually, currently,
    only, even, so, then, again, anymore, ever, rather, instead, recently, lately, finally, here, yet, probably,
    maybe, perhaps, please, mostly, quite, kinda, sorta, nowadays, up, out, off, away, together`,
});

export const MODALS = words('will would can could shall should may might must');
export const FIRST_PERSON = words('i me my mine myself we us our ours ourselves');

/** Chat abbreviations and irregular contractions, with their expansions. */
export const SPELLINGS: ReadonlyMap<string, string> = new Map(
  phrases(`im=i am, ive=i have, iv=i have, youre=you are, youve=you have, weve=we have, theyre=they are,
    theyve=they have, hes=he 's, shes=she 's, thats=that 's, whats=what 's, wheres=where 's, hows=how 's,
    whos=who 's, theres=there 's, heres=here 's, dont=do not, doesnt=does not, didnt=did not, cant=can not,
    can't=can not, cannot=can not, wont=will not, won't=will not, shan't=shall not, ain't=is not, isnt=is not,
    arent=are not, wasnt=was not, werent=were not, havent=have not, hasnt=has not, hadnt=had not,
    couldnt=could not, wouldnt=would not, shouldnt=should not, mustnt=must not, let's=let us, gonna=going to,
    wanna=want to, gotta=have to, dunno=do not know, idk=i do not know, u=you, ur=your, pls=please, plz=please,
    bc=because, cos=because, cuz=because, coz=because, tho=though, w/=with, w/o=without, rn=now, atm=currently,
    fav=favourite, fave=favourite, bday=birthday, appt=appointment, yrs=years, bf=boyfriend, gf=girlfriend,
    hubby=husband, thru=through, def=definitely, prob=probably, abt=about, rly=really`).map(
    (pair) => pair.split('=') as [string, string],
  ),
);

export const TITLES = words('dr mr mrs ms mx prof');
export const ABBREVIATIONS = words('dr mr mrs ms mx prof st mt jr sr vs approx e.g i.e');

export const NUMBER_WORDS: ReadonlyMap<string, number> = new Map([
  ...[
    ...words(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
      sixteen seventeen eighteen nineteen`),
  ].map((word, index) => [word, index] as const),
  ...[...words('twenty thirty forty fifty sixty seventy eighty ninety hundred')].map(
    (word, index) => [word, (index + 2) * 10] as const,
  ),
]);

/** Each verb's base form, past tense and, where it differs from the past, participle. */
export const IRREGULAR_VERBS =
  phrases(`become became become, begin began begun, bite bit bitten, blow blew blown,
  break broke broken, bring brought, build built, burn burnt, buy bought, catch caught, choose chose chosen,
  come came come, deal dealt, dig dug, do did done, draw drew drawn, drink drank drunk, drive drove driven,
  eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown,
  forbid forbade forbidden, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given,
  go went gone, grow grew grown, hang hung, have had, hear heard, hide hid hidden, hold held, keep kept,
  know knew known, lay laid, lead led, learn learnt, leave left, lend lent, lose lost, make made, mean meant,
  meet met, overwrite overwrote overwritten, pay paid, quit quit, rebuild rebuilt, rewrite rewrote rewritten,
  ride rode ridden, rise rose risen, run ran run, say said, see saw seen, sell sold, send sent,
  shoot shot, show showed shown, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent,
  stand stood, steal stole stolen, stick stuck, swim swam swum, take took taken, teach taught, tear tore torn,
  tell told, think thought, throw threw thrown, understand understood, wake woke woken, wear wore worn, win won,
  write wrote written, bear bore born`).map((forms) => forms.split(' '));

/** Verbs whose past tense is spelled like their base form. */
export const UNCHANGING_VERBS = words('put set cut hit shut split read hurt let cost quit');

/** Common words of other languages in Latin script, which English doesn't share. */
export const FOREIGN_WORDS =
  words(`el los las una uno que por para pero muy soy estoy tengo vivo mi mis es en del
  y yo je suis j'ai j'habite le les des une et est dans avec pour mon ma mes nous pas du au à ich bin habe und der
  das ist nicht mit mein meine ein eine wir auf für zu bei il di che sono ho non mio mia della è eu sou não uma meu
  minha com em moro ik ben het een niet mijn jag är och inte att jeg og ikke jestem nie się mam saya dan yang
  tidak bir ve benim de la se`);

/** What a claim calls a speaker who has no name. */
export const THE_USER = 'the user';

/** Marks the rest of the sentence as hypothetical. This and the patterns below expect expanded contractions. */
export const SUPPOSING =
  /^(?:\w+ ){0,2}?(?:suppose|supposing|imagine|pretend|assume|assuming|what if|let us say|say (?:i|we|my|our|that)|i wish|in theory|hypothetical(?:ly)?|for example|for instance|e\.g)\b/;

/** Marks the rest of the message as invented: a story, a dream, an exercise or words written for someone else. */
export const INVENTING =
  /\b(?:hypothetical(?:ly)?|thought experiment|for the sake of argument|let us say|let us (?:imagine|suppose)|(?:^|[,:] )(?:imagine|suppose) (?:that|i|we|my|our|you)|in (?:my|the|this|last night 's) (?:dream|story|novel|screenplay|scenario)|(?:^|i )dreame?[dt] (?!of|about)|in (?:my|our|the|this) (?:\S+ ){0,3}(?:campaign|rpg|larp|game|play|musical|sketch|simulation) ,? ?i (?:am|live|have|work|own)|for (?:this|the) (?:exercise|scenario|demo)|(?:correct|check|fix) my (?:english|spanish|french|german)|for \w+ to (?:send|post|sign|say)|on behalf of|word problem|riddle|my (?:\w+ )?(?:character|protagonist)|(?:for|in|as) (?:the|a|this|my) (?:test )?(?:fixture|mock data|sample data|persona))\b/;

/** Phrases that start and end a role-play. What is said between them is fiction. */
export const ROLE_PLAY = {
  start:
    /\b(?:(?:let us|can we|could we|want to|we will|time for|start) (?:\w+ ){0,3}(?:role ?-?play|pretend|play a game|mock interview)|^role ?-?play|pretend (?:that )?(?:you|i|we|to be)|(?:stay|get) in character|i will (?:play|be) (?:the|a|an) |you (?:play|be) (?:the|a|an) )/,
  /** The unambiguous part of `start`, which also matches real news such as "I will be a bridesmaid". */
  declared:
    /\b(?:(?:let us|can we|could we|time for) (?:\w+ ){0,3}(?:role ?-?play|pretend)|^role ?-?play|(?:stay|get) in character)/,
  end: /\b(?:out of character|ooc|(?:end|stop|enough|done with)(?: \w+){0,2} (?:role ?-?play(?:ing)?|game|pretending|scene)|back to (?:reality|real life|normal)|in real life|irl|for real)\b/,
};

/** Words that open a negative answer. */
export const NO = words('no nope nah never none');

/** Common words of small talk. A capital on one of them at the start of a sentence does not make it a name. */
export const SMALL_TALK = words(`thing stuff lot bit way kind sort one time day moment minute sec second while
  idea question answer point sense help advice tip suggestion thought info information detail example option
  good great nice cool awesome amazing fine bad terrible awful wonderful fantastic lovely perfect interesting
  fascinating incredible beautiful fun funny weird odd crazy hard tough easy difficult important special worth true
  right wrong sure glad happy sorry ok okay alright well better best much many more most less little few other same
  different new next last first whole real big huge super pretty enough able ready done back busy free curious
  helpful useful clear mind look try go luck blast chance feeling experience life world people everyone today
  tonight morning evening night problem issue trouble mistake error typo joke test ton bunch part rest end start
  hi hello thanks bye regular usual normal similar possible exciting inspiring rewarding powerful positive
  journey difference impact joy support love proud grateful thankful lucky blessed excited wait forward`);
