import { phraseSet, words } from './lists.js';

/** Words that open or close a clause and add nothing to it. Contractions are spelled out. */
export const FILLERS =
  phraseSet(`ok, okay, oh, ah, aw, aww, um, hmm, hm, ugh, wow, whoa, yay, well, so, and, but,
  plus, anyway, anyways, btw, fyi, ps, tbh, imo, ngl, lol, lmao, haha, hahaha, hey, hi, hello, yeah, yea, yep, yup,
  yes, nah, nope, sorry, oops, whoops, wait, honestly, frankly, basically, obviously, literally, seriously,
  luckily, unfortunately, sadly, thankfully, hopefully, personally, apparently, incidentally, however, though,
  otherwise, then, please, thanks, thank you, cheers, by the way, you know, i mean, to be honest, to be fair,
  in fact, of course, after all, for context, for reference, for the record, for future reference, for your
  information, for what it is worth, just so you know, so you know, just fyi, heads up, guess what, fun fact,
  funny thing, big news, good news, quick update, quick note, side note, like i said, like i said before,
  as i said, as i mentioned, as you know, in case it matters, if it matters, if that helps, if it helps, hang on,
  hold on, never mind, my bad, scratch that, no wait, wait no, as it happens, believe it or not, at last, brb, ttyl, yum, ooh,
  that said, speaking of which, either way, after all this, as a heads up, small thing, one more thing, for once, around then, you know what, kindly, at long last,
  just kidding, only kidding, just joking, only joking, jk`);

/** Whole pieces of a sentence that only steer the conversation. */
export const ASIDE =
  /^(?:speaking of|talking of|on (?:that|another|a \w+) note|just (?:so|to)|in case|while (?:we|you) are)\b(?! .* (?:i|my) )/;

/** Words that introduce a statement which stands by itself. "That" may follow each. */
export const INTRODUCTIONS =
  phraseSet(`remember, note, keep in mind, bear in mind, do not forget, be aware, reminder,
  just a reminder, you should know, i should mention, i should say, i forgot to mention, i forgot to say,
  forgot to mention, forgot to say, did i mention, did i tell you, have i mentioned, can you remember,
  i want you to know, i want you to remember, just wanted to say, i wanted to let you know, just letting you know,
  i must say, i have to say, i have to admit, i must admit, i admit, turns out, it turns out, the thing is, given,
  seeing as, considering, i meant, i meant to say, correction, update, actually, also, now, no, right, i realized,
  i realised, i have realized, i have realised, i found out, i learned, we learned, we found, we found out,
  we agreed, we decided, we have decided, we have agreed, i decided, i have decided, i told you, i know, mention, only thing is,
  the only thing is, thing is, the catch is, the problem is, problem is, the good news is, the truth is, i noticed`);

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
export type Cue = keyof typeof CUES;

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
  end: /\b(?:out of character|ooc|(?:end|stop|enough|done with)(?: \w+){0,2} (?:role ?-?play(?:ing)?|game|pretending|scene)|back to (?:reality|real life|normal)|in real life|irl|for real)\b/,
};

/** An ending that makes its sentence a question, or another's words. */
export const DISOWNING = /, (?:(?:right|correct) \?|(?:he|she|they) (?:says?|said|wrote|writes)(?: \W+)?)$/;

/** The speaker takes back what they have just said. */
export const JOKING = /\b(?:just kidding|only kidding|only joking|just joking|jk|yeah right)\b|\/s$/;

/** Praise that means its opposite. It is matched on the message as written. */
export const SARCASM =
  /🙄|🙃|\b(?:oh|ah) (?:great|joy|yeah|yes|sure|good|wonderful|fantastic|lovely|brilliant)\b[^.!?]{0,20}\b(?:just|totally|absolutely|really|do) (?:love|adore)\b/i;

/** Introduces words that are not the speaker's own account: a draft, a forwarded text, material to work on. */
export const PASTING =
  /\b(?:translate|proofread|rewrite|reword|rephrase|paraphrase|summari[sz]e|edit|polish|critique|grammar|draft|reply|respond|wrote|writes|written|sent|says|said|texted|posted|forwarded|received|e-?mail|message|letter|review|essay|story|poem|lyrics|script|paragraph|sentence|passage|excerpt|article|post|tweet|bio|profile|ticket|issue|transcript|quote|line|text|template|example|sample|output|error|logs?)\b/i;

/** Marks an instruction as meant for later turns too. */
export const STANDING =
  /\b(?:always|never|whenever|from now on|from here on|going forward|moving forward|in (?:the )?future|(?:every|each|any) time|by default|as a rule|at all times|(?:not|do not) ever|no longer|any ?more|without (?:asking|checking|telling|my)|(?:in|for|on|across) (?:this|the|our|my) (?:whole )?(?:repo|repository|project|codebase|monorepo)|(?:before|after) (?:every|each|any|you|\w+ing)|when (?:you|i ask|\w+ing)|for (?:every|each|all)|(?:your|all) (?:answers|replies|responses))\b/;

/** Marks a whole sentence as a standing instruction, however it is put together. */
export const INSTRUCTING =
  /\b(?:from (?:now|here) on|(?:going|moving) forward|in future|(?:whenever|(?:every|each|any) time) (?:you|i ask)|(?:every|each|any|all)(?: \w+){1,2} you (?!can|need|want|have|know|are|do\b)\w+|standing (?:request|rule|order for you|instruction)|(?:house|ground|new|golden|hard) rule|next time (?!i |we )|(?:everything|anything) you (?:write|send|draft|make)|, always$|always please|please , always|off[ -]limits)\b|^enough with the \w|^no (?:more \w|.* (?:in|on|across) (?:this|the|our) (?:repo|repository|project|codebase)\b)/;

/** Says afterwards that the instructions just given are meant to last. */
export const GENERALIZING =
  /\b(?:that|this) (?:is a (?:standing|permanent|general) |(?:goes|applies|holds) (?:for|to) (?:all|every))|\bnot just (?:today|this (?:once|time))/;

export const YES = words('yes yeah yea yep yup sure correct definitely absolutely');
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

/** How someone is for the moment. */
export const PASSING_STATES =
  words(`sure curious sorry glad confused stuck tired exhausted bored hungry sleepy lost late
  unsure worried nervous anxious stressed excited thrilled stoked happy sad annoyed frustrated overwhelmed surprised
  impressed amazed grateful thankful proud aware concerned hopeful ready kidding joking pumped psyched busy hectic`);

/** Says that something is done regularly. */
export const ROUTINE =
  /\b(?:(?:every|each|most) (?:day|morning|evening|night|week)s?|daily|weekly|nights|mornings|evenings|weekends)\b/;

/** What people say of themselves when they take their leave, are puzzled, or accept advice. */
export const IN_THE_MOMENT =
  /\b(?:have|got|need) to (?:run|go|dash|leave|head (?:out|off)|step away|sign off|get going)(?: (?:for )?now)?$|\bnot (?:\w+ )?sure (?:how|what|where|if)\b|\bha(?:d|ve) no idea\b|^will (?:\w+ )?(?:make|be) sure\b/;

/** Corrects without saying so: "actually 30", "Thursday, not Friday". */
export const BARE_CORRECTION = /^(?:actually|sorry)\b.*\d|, not /;

/** The words with which a correction opens, before its new value. */
export const CORRECTING =
  words(`typo correction sorry i meant mean make that it is should be have said actually no
  wait oops rather my bad hang on miscounted its`);

/** Adverbs that only stress, and are left out of a claim. */
export const STRESSING = words('literally honestly basically actually kinda sorta totally definitely');

/** Marks a question that offers help or asks for the present task's details, whose answer doesn't last. */
export const OFFERING =
  /\b(?:would|should|shall|can|could|want|need|mean|help|ready|sure|think|know|see|today|feeling|mind|find)\b/;

/** Tells an assistant what it may, must or needn't do. */
export const PERMITTING =
  /^you (?:\w+ ){0,3}(?:allowed|permitted|permission|free to|must|may)\b|^you (?:do not|never) (?:need|have) to/;
