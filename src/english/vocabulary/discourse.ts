import { words } from './lists.js';

/** Wordings that colour what follows them in a message. They are matched on spelled-out words. */
export const CUES = {
  correction:
    /\b(?:typo|correction|i meant|misspoke|mistyped|miscounted|misread|misremembered|scratch that|make that|my bad|my mistake|oops|whoops|wait ,? ?no|no ,? ?wait|hang on|changed my mind|change of plans?|(?:i|that) (?:\w+ ){1,4}wrong|ignore (?:that|what i said)|should (?:be|have said))\b/,
  decision: /\b(?:decided|decision|settled|we (?:have )?agreed|final call|verdict)\b/,
  lesson:
    /\b(?:lessons?|(?:^|, |^it )turn(?:s|ed) out (?!really|so|great|well|fine|pretty|to be|good|amazing)|learn(?:ed|t) (?:that|the hard way)|root cause|gotcha|til|the (?:fix|trick|culprit|cause) (?:is|was)|the bug was|(?:was|were) caused by|note to self)\b/,
  rules:
    /\b(?:rules?|conventions?|guidelines?|policy|preferences|standing instructions?)\b(?: \w+){0,4} ?[:.]/,
  promotion: /\bpromot(?:ed|ion)\b/,
  question: /^open question\b/,
  assumption: /\b(?:for now|for the time being|until we know|working assumption)\b/,
};
/** What is said after this, in the same sentence, is not asserted. */
export const SUPPOSING =
  /^(?:\w+ ){0,2}?(?:suppose|supposing|imagine|pretend|assume|assuming|what if|let us say|say (?:i|we|my|our|that)|i wish|in theory|hypothetical(?:ly)?|for example|for instance|e\.g)\b/;

/** What is said after this, in the same message, is not asserted. */
export const INVENTING =
  /\b(?:hypothetical(?:ly)?|thought experiment|for the sake of argument|let us say|let us (?:imagine|suppose)|(?:^|[,:] )(?:imagine|suppose) (?:that|i|we|my|our|you)|in (?:my|the|this|last night 's) (?:dream|story|novel|screenplay|scenario)|(?:^|i )dreame?[dt] (?!of|about)|in (?:my|our|the|this) (?:\S+ ){0,3}(?:campaign|rpg|larp|game|play|musical|sketch|simulation) ,? ?i (?:am|live|have|work|own)|for (?:this|the) (?:exercise|scenario|demo)|(?:correct|check|fix) my (?:english|spanish|french|german)|for \w+ to (?:send|post|sign|say)|on behalf of|word problem|riddle|my (?:\w+ )?(?:character|protagonist)|(?:for|in|as) (?:the|a|this|my) (?:test )?(?:fixture|mock data|sample data|persona))\b/;

/** What is said after this, in the same conversation, is fiction until the speaker leaves it. */
export const ROLE_PLAY = {
  start:
    /\b(?:(?:let us|can we|could we|want to|we will|time for|start) (?:\w+ ){0,3}(?:role ?-?play|pretend|play a game|mock interview)|^role ?-?play|pretend (?:that )?(?:you|i|we|to be)|(?:stay|get) in character|i will (?:play|be) (?:the|a|an) |you (?:play|be) (?:the|a|an) )/,
  /** The openings that can mean nothing else. "I will be a bridesmaid" is news. */
  declared:
    /\b(?:(?:let us|can we|could we|time for) (?:\w+ ){0,3}(?:role ?-?play|pretend)|^role ?-?play|(?:stay|get) in character)/,
  end: /\b(?:out of character|ooc|(?:end|stop|enough|done with)(?: \w+){0,2} (?:role ?-?play(?:ing)?|game|pretending|scene)|back to (?:reality|real life|normal)|in real life|irl|for real)\b/,
};

/** Introduces words that are not the speaker's own account: a draft, a forwarded text, material to work on. */
export const PASTING =
  /\b(?:translate|proofread|rewrite|reword|rephrase|paraphrase|summari[sz]e|edit|polish|critique|grammar|draft|reply|respond|wrote|writes|written|sent|says|said|texted|posted|forwarded|received|e-?mail|message|letter|review|essay|story|poem|lyrics|script|paragraph|sentence|passage|excerpt|article|post|tweet|bio|profile|ticket|issue|transcript|quote|line|text|template|example|sample|output|error|logs?)\b/i;

export const NO = words('no nope nah never none');

/** Words that carry no information about anyone, however they are combined. */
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
