#!/usr/bin/env node
import module from 'node:module';

// Node 22 and later can keep the compiled code of packages that aren't bundled.
(module as { enableCompileCache?(): void }).enableCompileCache?.();

// A reader such as `head` may close the pipe once it has seen enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit(0);
});

const { run } = await import('./run.js');
process.exitCode = await run(process.argv.slice(2));
