import type { EntityType } from '../memory/vocabulary.js';
import { byPhrase } from './grammar.js';

export interface AttributeWording {
  /** Verb phrases in base form, without articles or adverbs. The value follows. */
  verbs?: string;
  /** Nouns that name the attribute, as in "my employer is". The first is what people say has ended. */
  nouns: string;
  /** What kind of thing a name in the value is. */
  names?: EntityType;
}

/** The many ways to state each of a person's common attributes, by its name in the predicate registry. */
export const ATTRIBUTES: Record<string, AttributeWording> = {
  lives_in: {
    verbs: `live in, reside in, be based in, be based out of, be located in, move to, move into, relocate to,
      settle in, settle into, emigrate to, be settled in, live near, live outside, up sticks to, rent in, stay in, shift to, move over to, move down to, move up to, move out to`,
    nouns: 'home, city, town, residence, location, home base, place, flat, apartment, house',
    names: 'location',
  },
  address: { verbs: 'live at, live on', nouns: 'address, home address', names: 'location' },
  comes_from: {
    verbs: 'be from, come from, grow up in, be raised in',
    nouns: 'hometown, home town',
    names: 'location',
  },
  born_in: { verbs: 'be born in', nouns: 'birthplace', names: 'location' },
  works_at: {
    verbs: `work at, work for, be employed by, be employed at, be employed with, be hired by, be hired at, start at,
      start job at, start job with, get job at, get job with, take job at, land job at, accept job at, have job at,
      start role at, start position at, accept position at, accept offer from, take role at, change job to`,
    nouns: 'job, employer, company, workplace, day job',
    names: 'organization',
  },
  occupation: {
    verbs:
      'work as, be employed as, be promoted to, get promoted to, retrain as, start as, qualify as, get job as, start job as',
    nouns: 'job, occupation, profession, job title, title, role, position, career',
  },
  studies_at: {
    verbs: 'study at, be enrolled at, enrol at, enroll at, be student at',
    nouns: 'school, university, college, uni',
    names: 'organization',
  },
  studies: { verbs: 'major in', nouns: 'major, degree' },
  reports_to: {
    verbs: 'report to, report into, be managed by',
    nouns: 'manager, boss, supervisor, line manager',
    names: 'person',
  },
  married_to: {
    verbs: 'be married to, marry, get married to',
    nouns: 'spouse, wife, husband',
    names: 'person',
  },
  partner: {
    verbs: 'date, be engaged to, go out with, get engaged to',
    nouns: 'partner, boyfriend, girlfriend, fiance, fiancee',
    names: 'person',
  },
  name: { verbs: 'be called, be named, go by', nouns: 'name, full name', names: 'person' },
  age: { verbs: 'turn', nouns: 'age' },
  drives: { verbs: 'drive', nouns: 'car, vehicle, daily driver' },
  banks_with: {
    verbs: 'bank with, bank at',
    nouns: 'bank, bank account, current account, checking account, banking',
    names: 'organization',
  },
  insured_by: {
    verbs: 'be insured with, be insured by, be insured through',
    nouns: 'insurer, insurance',
    names: 'organization',
  },
  gym: { verbs: 'train at, work out at, lift at', nouns: 'gym', names: 'organization' },
};

/**
 * Well-known alternatives, under the noun that people use for them. They let "we use pnpm" meet
 * "the package manager is Yarn", and keep "runs on Node" apart from "runs on AWS".
 */
export const CATEGORIES = byPhrase({
  diet: 'vegan, vegetarian, veggie, pescatarian, pescetarian, keto, paleo, carnivore, omnivore, flexitarian, plant-based',
  'marital status': 'single, married, engaged, divorced, widowed, separated',
  phone: 'iphone, pixel, galaxy, oneplus, xiaomi, motorola, nokia, fairphone, android phone',
  laptop: 'macbook, thinkpad, chromebook, xps, zenbook, surface laptop, framework laptop',
  car: `audi, bmw, chevrolet, chevy, citroen, dacia, fiat, ford, honda, hyundai, jeep, kia, lexus, mazda, mercedes,
    nissan, peugeot, polestar, porsche, renault, rivian, skoda, subaru, suzuki, tesla, toyota, vauxhall, volkswagen,
    volvo, vw, prius, corolla, civic, camry`,
  commute: 'bus, train, tram, tube, subway, metro, cycle, bike, walk, drive, scooter, ferry',
  drink: 'coffee, tea, matcha, espresso, latte, cappuccino, americano, flat white, decaf, cola, chai',
  milk: 'oat milk, soy milk, almond milk, whole milk, skimmed milk',
  colour:
    'red, orange, yellow, green, blue, purple, pink, brown, black, white, grey, gray, teal, blonde, silver',
  units: 'metric, imperial',
  'temperature scale': 'celsius, fahrenheit',
  spelling: 'british english, american english, british spelling, american spelling, uk english, us english',
  verbosity: 'short, brief, concise, terse, detailed, verbose, thorough, lengthy',
  theme: 'dark mode, light mode, dark theme, light theme',
  'music service': 'spotify, apple music, tidal, deezer, youtube music',
  browser: 'chrome, firefox, safari, brave, vivaldi',
  'operating system':
    'windows, macos, mac, linux, ubuntu, debian, fedora, arch, nixos, centos, alpine, freebsd',
  editor:
    'vim, neovim, nvim, emacs, vscode, vs code, sublime, helix, zed, intellij, webstorm, pycharm, cursor',
  shell: 'bash, zsh, fish shell, nushell, powershell',
  indentation: 'tabs, spaces',
  'naming style': 'camelcase, snake_case, kebab-case, pascalcase, snake case, camel case',
  'quote style': 'single quotes, double quotes',
  language:
    'javascript, typescript, python, ruby, java, kotlin, scala, rust, golang, elixir, php, c#, c++, swift, haskell',
  runtime: 'node, nodejs, node.js, deno, bun',
  'package manager': 'npm, yarn, pnpm, pip, poetry, pipenv, uv, conda',
  bundler: 'webpack, vite, rollup, esbuild, parcel, turbopack, rspack',
  'test runner': 'jest, vitest, mocha, jasmine, ava, pytest, unittest, rspec, minitest',
  'browser test': 'playwright, cypress, selenium, puppeteer',
  linter: 'eslint, biome, oxlint, ruff, flake8, pylint',
  framework:
    'express, fastify, hono, koa, nestjs, django, flask, fastapi, rails, laravel, phoenix, spring boot',
  'frontend framework': 'react, vue, svelte, angular, solidjs, preact, ember',
  styling: 'tailwind, bootstrap, sass, styled-components, css modules',
  orm: 'prisma, drizzle, typeorm, sequelize, kysely, sqlalchemy',
  database:
    'postgres, postgresql, mysql, mariadb, sqlite, mongodb, mongo, dynamodb, cassandra, cockroachdb, firestore',
  cache: 'redis, memcached, valkey',
  queue: 'kafka, rabbitmq, nats, sqs, pulsar',
  'api style': 'graphql, grpc, trpc',
  host: 'aws, gcp, azure, google cloud, heroku, vercel, netlify, fly.io, digitalocean, hetzner, cloudflare, linode, railway',
  ci: 'jenkins, circleci, travis, buildkite, github actions, gitlab ci, teamcity',
  'code host': 'github, gitlab, bitbucket, gitea, perforce',
  'issue tracker': 'jira, linear, trello, asana, youtrack, clickup, github issues',
  chat: 'slack, discord, microsoft teams, mattermost, zulip',
  notes: 'notion, obsidian, evernote, confluence, logseq, onenote',
  monitoring: 'datadog, grafana, new relic, honeycomb, splunk',
  'error tracker': 'sentry, bugsnag, rollbar',
  payments: 'stripe, paypal, adyen, braintree',
  licence: 'mit, gpl, agpl, apache-2.0, bsd',
});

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
