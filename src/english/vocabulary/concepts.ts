import { byPhrase, phraseSet, words } from './lists.js';

/** Words that are compared as one. */
export const SYNONYMS = byPhrase({
  allergy: 'allergic',
  married: 'marry, marriage',
  diabetes: 'diabetic',
  asthma: 'asthmatic',
  celiac: 'coeliac',
  mother: 'mum, mom, mam, mummy, mommy',
  father: 'dad, daddy',
  grandmother: 'grandma, granny, gran, nan, nana',
  grandfather: 'grandpa, grandad, granddad',
  child: 'kid, children',
  dog: 'puppy, pup',
  cat: 'kitten',
  roommate: 'flatmate, housemate',
  colleague: 'coworker, co-worker',
  neighbour: 'neighbor',
  manager: 'boss, supervisor',
  doctor: 'gp, physician, doc',
  physiotherapist: 'physio',
  infrastructure: 'infra',
  subscription: 'sub',
  timezone: 'tz, zone',
  study: 'major',
  developer: 'dev, programmer, development',
  vegetarian: 'veggie',
  favourite: 'favorite, preferred, go-to',
  colour: 'color',
  licence: 'license',
  film: 'movie',
  flat: 'apartment',
  car: 'vehicle',
  bike: 'bicycle, cycle',
  phone: 'mobile, cell, cellphone, smartphone, telephone',
  email: 'e-mail',
  flight: 'fly, plane',
  holiday: 'vacation',
  salary: 'earn, wage, income',
  weight: 'weigh',
  height: 'tall',
  price: 'cost, charge, fee',
  fear: 'afraid, scare, scared, terrified, phobia, frightened',
  alcohol: 'booze',
  smoke: 'smoker, cigarette',
  deadline: 'due',
  lesson: 'class',
  answer: 'reply, response, respond',
  short: 'brief, concise, terse',
  minimum: 'least, min',
  maximum: 'max, cap, limit',
  allow: 'permit, permission, ok, okay, fine, forbidden, banned, prohibited, disallowed, off-limits',
  enable: 'disabled',
  support: 'unsupported',
  retention: 'retain',
  production: 'prod',
  database: 'db',
  postgres: 'postgresql',
  mongodb: 'mongo',
  node: 'nodejs, node.js',
  kubernetes: 'k8s',
  javascript: 'js',
  typescript: 'ts',
  neovim: 'nvim',
  configuration: 'config',
  documentation: 'docs',
  application: 'app',
  directory: 'folder, dir',
  deploy: 'deployment',
  standup: 'stand-up',
  day: 'daily',
  night: 'nightly',
  week: 'weekly',
  month: 'monthly',
  year: 'yearly, annual, annually',
  hour: 'hourly, hr',
});

/** Verbs that two tellings of one fact may add, leave out or swap. */
export const LIGHT_VERBS =
  words(`be have do get go make take use run keep put set give come pay need require happen
  hold listen sit locate base host store write call name start begin become turn follow play practise practice
  suffer stay remain continue spend decide choose pick settle opt agree stick last own`);

/** The same, for other words. */
export const LIGHT_WORDS =
  words(`use name called based last type kind sort long old new current present main usual whole full fully real actual big huge total proper fluent
  thing stuff lot bit time member team repo repository codebase project user assistant one own regular right longer
  more good great severe permanently completely enough disease wise`);

/** Small words that turn what a claim says, under the one that is compared. Other prepositions and adverbs don't count. */
export const TURNING = byPhrase({
  without: 'without',
  against: 'against',
  before: 'before',
  after: 'after',
  hardly: 'hardly, barely, scarcely, rarely, seldom',
  '<': '<',
  '>': '>',
  '≤': '≤, <=',
  '≥': '≥, >=',
});

/** These do so before a number. */
export const BOUNDING = byPhrase({ '<': 'under, below', '>': 'over, above' });

/** Their last word says nothing of the subject. */
export const SET_PHRASES =
  phraseSet(`these days, going forward, by trade, by profession, last sprint, this sprint,
  next sprint, last term, this term, next term, last semester, this semester, next semester`);

/** Adverbs and the like which say that things were different before. */
export const RECENCY =
  /\b(?:now|nowadays|these days|currently|lately|finally|actually|new|from now on|from here on|going forward|as of|again|any ?more|no longer|for good|permanently|from .* on$|replacement|replacing|became|become|went|gone|turned|joined|decided|settled on|instead)\b/;

/** They say that a value stands beside another. */
export const ADDITION =
  /\b(?:also|too$|as well|another|second (?:job|home|car|phone|\w+ is)|other|additional|in addition|on the side|side (?:job|gig)|sometimes|occasionally)\b/;

export const HEDGES = /\b(?:maybe|perhaps|probably|possibly|might|may be|not sure)\b/;

/** They say that a matter is still open. */
export const UNDECIDED =
  /\b(?:whether|undecided|open question|not (?:yet |still )?(?:decided|chosen|picked|settled)|(?:torn|deciding|choosing|decide|choose) between|still (?:deciding|debating)|tbd|up in the air|not sure which)\b/;

/** A fact that holds on these occasions leaves room for another on others. */
export const OCCASIONS =
  words(`weekend weekday summer winter evening night morning part-time holiday work volunteer
  monday tuesday wednesday thursday friday saturday sunday`);

/** They pick out one of several like things, so leaving one out changes what is meant. */
export const CONTRASTS =
  words(`work personal home business other second backup old staging production test local
  developer frontend backend minimum maximum weekend weekday summer winter evening morning`);

/** After these, even an adjective names a choice: "the default branch is main". */
export const NAMING = words('favourite default branch level mode status theme name password nickname colour');

/** They say what sort of value a thing has, so "the rent" and "the rent amount" are one attribute. */
export const FACETS =
  words(`dose dosage amount size number count level length limit threshold target price rate time
  date period value setting version port url address host name title slot figure total speed score home location`);

/** One ends a thing by ending one of these: "my Audible subscription", "the job at Acme". */
export const TIES = words(
  'subscription membership account plan contract job work role habit lesson course thing position',
);

/** States that say another is over, under the word for that other. */
export const LAPSED = byPhrase({
  job: 'unemployed, jobless, retired, redundant',
  married: 'divorced, widowed',
  alcohol: 'teetotal, sober',
});

/** They put a change in another part of life, or say that it never came about. */
export const BYGONE =
  /\b(?:(?:nearly|almost) (?:\w+ed|went|took|got|left|quit|sold|bought)|when (?:they|i|he|she) (?:was|were)|as a (?:child|kid|teenager|teen)|growing up)\b/;

/** They state a limit that must be kept to. */
export const LIMITING =
  /\b(?:ha(?:s|ve) to|needs? (?:to|at least)|allerg\w+|intoleran\w+|deadline|budget|limit|due)\b/;

/** They tell of a turn in someone's life, of what holds for all of it, and of what holds just now. */
export const MILESTONE =
  /\b(?:born|died|passed away|married|engaged|divorced|graduated|retired|promoted|adopted|diagnosed|launched|bought (?:a|their) (?:house|home|flat))\b/;
export const FOR_LIFE = /\b(?:allerg\w+|birthday|born|blood type|grew up|anniversary|died|passed away)\b/;
export const FOR_NOW =
  /\b(?:right now|at the moment|for now|in the week of|trying to|looking for|working on)\b/;
