import { byPhrase, phrases, words } from './lists.js';

export const WOMEN =
  words(`wife girlfriend fiancee fiancée mother mum mom mam mommy mummy sister daughter aunt auntie
  niece grandmother grandma granny gran nan nana granddaughter stepmother stepdaughter mother-in-law sister-in-law`);

export const MEN =
  words(`husband boyfriend fiance fiancé father dad daddy brother son uncle nephew grandfather grandpa
  grandad granddad grandson stepfather stepson father-in-law brother-in-law`);

export const DOG_BREEDS = words(
  'greyhound labrador retriever terrier spaniel beagle poodle collie husky corgi pug dachshund',
);

export const PETS: ReadonlySet<string> = new Set([
  ...DOG_BREEDS,
  ...words(`dog cat puppy pup kitten pet rabbit bunny hamster parrot horse tortoise turtle snake gecko ferret budgie
    goldfish`),
]);

/** People, named by what they are to someone. */
export const RELATIONS: ReadonlySet<string> = new Set([
  ...WOMEN,
  ...MEN,
  ...words(`partner spouse ex parent child children kid baby toddler twin sibling cousin grandparent grandchild friend
    buddy mate pal neighbour neighbor roommate flatmate housemate colleague coworker co-worker teammate classmate boss
    manager supervisor mentor advisor adviser landlord landlady client cofounder co-founder intern doctor doc gp dentist

    therapist vet trainer coach tutor teacher accountant lawyer hairdresser barber physio nanny eldest youngest`),
]);

/** "My X is ..." names one among several. */
export const SEVERAL_OF: ReadonlySet<string> = new Set([
  ...PETS,
  ...words(`hobby interest passion goal dream plan project allergy friend buddy mate neighbour neighbor colleague
    coworker teammate classmate client customer cousin sister brother sibling son daughter child kid aunt uncle niece
    nephew grandson granddaughter roommate flatmate housemate problem issue concern idea rule convention skill task
    weakness strength fear requirement constraint lesson fix question decision`),
]);

export const OCCUPATIONS =
  words(`accountant actor actress actuary administrator advisor agent analyst apprentice
  architect artist assistant associate attorney auditor baker banker barber barista barrister bartender bookkeeper
  broker builder butcher buyer caregiver carer carpenter cashier ceo cfo chef chemist cleaner clerk coach consultant
  contractor cook coo coordinator copywriter counsellor counselor courier cto curator dentist designer dev developer
  dietitian director doctor driver economist editor educator electrician engineer entrepreneur executive farmer
  firefighter florist founder freelancer gp hairdresser head housekeeper hygienist illustrator inspector instructor
  intern interpreter janitor journalist judge lawyer lead lecturer librarian lifeguard machinist manager marketer
  mechanic midwife nanny nurse nutritionist officer operator optician optometrist owner paralegal paramedic
  pharmacist photographer physician physicist physio physiotherapist pilot planner plumber pm postdoc president priest
  principal producer professor programmer psychiatrist realtor receptionist recruiter rep reporter representative
  researcher salesman salesperson scientist secretary soldier solicitor specialist sre statistician strategist student
  stylist supervisor surgeon surveyor tailor teacher technician teller tester therapist trader trainer translator tutor vet
  veterinarian vp waiter waitress welder worker writer`);

export const HEALTH =
  words(`allergy allergic intolerance intolerant diabetes diabetic asthma asthmatic coeliac celiac
  epilepsy epileptic adhd autism autistic dyslexia dyslexic arthritis migraine migraines anxiety depression insomnia
  hypertension eczema ibs cancer pregnancy pregnant disability wheelchair colourblind colorblind deaf blind surgery
  medication injury diagnosis diagnosed apnea apnoea pacemaker mg mcg`);

/** Words of software work. They tell "we" the team from "we" the household, and a project's facts from chat. */
export const WORK =
  words(`api app application backend frontend repo repository monorepo codebase branch commit pr prs
  merge deploy deployment release staging production prod server service microservice database db schema migration
  query endpoint cluster pipeline ci cd build linter lint formatter compiler framework library dependency package
  module config cache queue worker bucket backup log logging metric monitoring alert dashboard sprint standup retro
  ticket bug backlog roadmap customer client user vendor stakeholder team company startup product feature sdk cli orm
  ui auth token timeout port domain dns cdn sla mvp qa code test coverage docs documentation script container
  infra infrastructure environment runtime version indentation indent timestamp retention latency payload webhook
  cron on-call oncall outage incident invoice billing pilot audit launch deadline budget contract office meeting
  project platform site website url http sql json utc typescript component repo's gateway flag tenant`);

/** "This X" points at something on the screen, which a memory can't show. */
export const LASTING_THIS =
  words(`repo repository project codebase team company app monorepo service product machine
  laptop house year month week quarter semester term summer winter spring autumn fall day days time production job role
  position office flat apartment city town country account server database package library`);

/** Names of large places. Living in one doesn't rule out living in a town. */
export const REGIONS: ReadonlySet<string> = new Set(
  phrases(`africa, america, asia, europe, argentina, australia, austria, bangladesh, belgium, brazil, britain, canada,
    chile, china, colombia, croatia, czechia, denmark, egypt, england, estonia, ethiopia, finland, france, germany,
    ghana, greece, hungary, iceland, india, indonesia, iran, ireland, israel, italy, japan, kenya, korea, malaysia,
    mexico, morocco, netherlands, new zealand, nigeria, norway, pakistan, peru, philippines, poland, portugal, romania,
    russia, scotland, south africa, south korea, spain, sweden, switzerland, taiwan, thailand, turkey, uk, ukraine, us,
    usa, united kingdom, united states, vietnam, wales, alabama, alaska, arizona, arkansas, california, colorado,
    connecticut, delaware, florida, georgia, hawaii, idaho, illinois, indiana, iowa, kansas, kentucky, louisiana, maine,
    maryland, massachusetts, michigan, minnesota, mississippi, missouri, montana, nebraska, nevada, new hampshire,
    new jersey, new mexico, north carolina, north dakota, ohio, oklahoma, oregon, pennsylvania, south carolina,
    south dakota, tennessee, texas, utah, vermont, virginia, wisconsin, wyoming, alberta, british columbia, ontario,
    quebec, queensland, bavaria, yorkshire`),
);

/** The last word of a name often tells what it names. */
export const NAME_ENDINGS = byPhrase({
  organization: `inc, ltd, llc, gmbh, corp, co, company, group, labs, bank, university, college, school, academy,
    institute, hospital, clinic, press, studio, studios, systems, technologies, foundation, club, library, agency`,
  location: `street, road, lane, avenue, park, city, county, island, islands, lake, river, beach, valley, mountain,
    mountains, bay, canyon, square, coast`,
});

/** Units, by what they measure. */
export const UNITS = byPhrase({
  duration: 'ms, millisecond, s, sec, second, min, minute, h, hr, hour, day, week, fortnight, month, year',
  money: '$, £, €, ¥, dollar, buck, pound, quid, euro, usd, gbp, eur',
  share: '%, percent',
  mass: 'mcg, mg, g, gram, kg, kilo, lb, lbs, stone, iu',
  length: 'mm, cm, m, km, metre, meter, kilometre, kilometer, mile, ft, foot, feet, inch',
  size: 'kb, mb, gb, tb, gig',
});

export const VALENCE = byPhrase({
  pleasant: `love, enjoy, adore, like, favourite, favorite, happy, excited, thrilled, proud, great, amazing, wonderful,
    win, pass, promote, marry, engaged, celebrate, graduate, grateful, fun, delighted, succeed`,
  unpleasant: `hate, dislike, detest, sad, angry, upset, worried, anxious, stressed, afraid, scared, die, lose, fail,
    fire, injure, hurt, sick, ill, pain, divorce, outage, broken, struggle, terrible, awful, accident, lonely`,
});

/** Things that are being worked on right now, and mean nothing a week later. */
export const ON_SCREEN =
  words(`code function method class file line error bug issue problem question snippet output
  result button page form variable loop example approach solution implementation change diff fix text draft sentence
  paragraph answer list table chart header template one repro handler message point thing part step goal idea recipient
  item objective purpose probability post summary tone subject email title timeline`);

/** Texts that people have an assistant draft. */
export const WRITINGS = words(
  'email e-mail letter proposal post essay agenda notes speech invitation announcement',
);

/** After a preposition, these name a branch of a repository. */
export const BRANCHES = words('main master trunk');

/** Said without an article ("rent's gone up"), these are the speaker's own. */
export const BELONGINGS =
  words(`name flat apartment house home phone laptop car bike rent mortgage salary job title
  birthday address email number gym bank doc employer commute timezone shift wedding passport lease dose`);

/** Where someone lives. */
export const DWELLINGS = words('home flat apartment house condo');

/** Said alone, these describe the speaker. */
export const TRAITS = words(
  'left-handed right-handed vegan vegetarian pescatarian teetotal diabetic coeliac celiac colourblind colorblind dyslexic retired self-employed',
);

/** What follows "my hobby is" names an activity, and is no verb of the clause. */
export const PURSUITS = words('hobby passion job sport thing');

export const TROUBLES = words('error exception trouble issue problem question warning');

/** Things that take months to write or do. */
export const LONG_WORKS = words('novel book thesis dissertation phd masters degree');

/** Before an occupation, these make it a pastime or a description: "a keen photographer". */
export const AMATEURISH = words(
  'part-time keen amateur avid hobby hobbyist volunteer aspiring good bad terrible decent nervous new',
);

/** In a name, these show what it names. */
export const SCHOOLS = words(
  'school primary secondary elementary high academy college university uni nursery kindergarten',
);
export const CLUBS = words('club gym fitness choir band society league church party union harriers runners');
