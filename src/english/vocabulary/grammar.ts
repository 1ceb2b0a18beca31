import { byPhrase, phrases, words } from './lists.js';

/** Words whose part of speech needs no tagger. */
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
/** Spellings of chat, and contractions that suffix rules don't cover, with the words that they stand for. */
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

/** The base, the past and, where it differs, the participle. */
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

/** Verbs whose past looks like their present. */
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
