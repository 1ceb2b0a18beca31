import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../../test/support/databases.js';
import { isLocked, tryLock } from './file-lock.js';

test('a lock has one holder at a time', () => {
  const path = join(scratchFolder(), 'lock');
  expect(isLocked(path)).toBe(false);
  const unlock = tryLock(path);
  expect([isLocked(path), tryLock(path)]).toEqual([true, undefined]);
  unlock();
  expect(isLocked(path)).toBe(false);
});

test('the lock of a killed process is free at once', async () => {
  const path = join(scratchFolder(), 'lock');
  const script = `const { tryLock } = await import('${new URL('./file-lock.ts', import.meta.url)}');
    setInterval(tryLock(process.argv[1]), 60_000);
    console.log('held');`;
  const holder = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script, path]);
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, 'data');
  expect(tryLock(path)).toBeUndefined();
  holder.kill('SIGKILL');
  await once(holder, 'exit');
  expect(isLocked(path)).toBe(false);
});
