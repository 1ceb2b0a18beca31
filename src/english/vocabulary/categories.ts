import { byPhrase } from './lists.js';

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
