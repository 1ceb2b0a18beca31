import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { fakeRepository } from '../../test/support/agents.js';
import { scratchFolder } from '../../test/support/databases.js';
import { repositoryScope } from './repository.js';

it.each([
  'git@example.com:Acme/billing.git',
  'https://example.com/acme/billing',
  'https://maya:to@ken@example.com/acme/billing.git/',
  'ssh://git@example.com:2222/acme/billing.git',
  '"example.com:acme/billing" ; mine',
])('names the remote %s alike, and without credentials', (remote) => {
  expect(repositoryScope(join(fakeRepository(scratchFolder(), remote), 'src', 'deep'))).toBe(
    'example.com/acme/billing',
  );
});

it('follows git through a root, a worktree, a remote and an override', () => {
  const folder = realpathSync(scratchFolder());
  expect(repositoryScope(folder)).toBeUndefined();
  const [main, linked] = [join(folder, 'main'), join(folder, 'linked')];
  execFileSync('git', ['init', '-q', main]);
  const git = (...args) =>
    execFileSync('git', ['-C', main, '-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args]);
  git('commit', '-q', '--allow-empty', '--no-gpg-sign', '-m', 'Start');
  git('worktree', 'add', '-q', linked);
  expect([main, linked].map(repositoryScope)).toEqual([main, main]);
  git('remote', 'add', 'upstream', 'https://example.com/acme/billing');
  expect(repositoryScope(linked)).toBe('example.com/acme/billing');
  git('remote', 'add', 'origin', 'https://example.com/maya/billing');
  expect(repositoryScope(linked)).toBe('example.com/maya/billing');
  git('config', 'sediment.scope', 'Billing #2');
  expect(repositoryScope(linked)).toBe('Billing #2');
});
