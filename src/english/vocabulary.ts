import { byPhrase, phrases, words } from './grammar.js';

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

/** Nouns for relatives and acquaintances. */
export const RELATIONS: ReadonlySet<string> = new Set([
  ...WOMEN,
  ...MEN,
  ...words(`partner spouse ex parent child children kid baby toddler twin sibling cousin grandparent grandchild friend
    buddy mate pal neighbour neighbor roommate flatmate housemate colleague coworker co-worker teammate classmate boss
    manager supervisor mentor advisor adviser landlord landlady client cofounder co-founder intern doctor doc gp dentist
    therapist vet trainer coach tutor teacher accountant lawyer hairdresser barber physio nanny eldest youngest`),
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

/** Common nouns of software work, which the tagger would otherwise take for names, verbs or adverbs. */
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

/** The entity type that the last word of a name implies. */
export const NAME_ENDINGS = byPhrase({
  organization: `inc, ltd, llc, gmbh, corp, co, company, group, labs, bank, university, college, school, academy,
    institute, hospital, clinic, press, studio, studios, systems, technologies, foundation, club, library, agency`,
  location: `street, road, lane, avenue, park, city, county, island, islands, lake, river, beach, valley, mountain,
    mountains, bay, canyon, square, coast`,
});

export const VALENCE = byPhrase({
  pleasant: `love, enjoy, adore, like, favourite, favorite, happy, excited, thrilled, proud, great, amazing, wonderful,
    win, pass, promote, marry, engaged, celebrate, graduate, grateful, fun, delighted, succeed`,
  unpleasant: `hate, dislike, detest, sad, angry, upset, worried, anxious, stressed, afraid, scared, die, lose, fail,
    fire, injure, hurt, sick, ill, pain, divorce, outage, broken, struggle, terrible, awful, accident, lonely`,
});

/** After a preposition, these name a branch of a repository. */
export const BRANCHES = words('main master trunk');

export const LIKING =
  phrases(`like, love, enjoy, adore, prefer, fancy, be into, be fan of, be fond of, be keen on,
  be obsessed with, be passionate about, be crazy about, be interested in, get into, rather have, rather,
  be drawn to, be partial to, be captivated by, be fascinated by, be mad about, gravitate towards, be hooked on`);

/** Verbs that report a change from one value to another. */
export const CHANGING =
  words(`switch move change migrate upgrade downgrade update bump postpone reschedule rename
  transfer convert port shift relocate promote revert rewrite reassign hand flip pivot repoint raise lower increase
  decrease reduce push extend shorten cut drop go rise bring set up delay slip grow jump fall replace swap trade
  exchange ditch leave dump sell abandon quit`);

/** Verbs whose subject is usually a person. A capitalised word before one is a name, even a noun such as "Rose". */
export const HUMAN_VERBS =
  words(`works lives speaks likes loves hates prefers enjoys owns leads manages plays drives studies
  teaches reviews reports wants thinks says said spent married joined met bought visited`);
