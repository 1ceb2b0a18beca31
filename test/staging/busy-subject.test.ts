import { describe, expect, it } from 'vitest';
import { workTurn } from '../../src/consolidate/consolidate.js';
import { acquireLease, claimSubject } from '../../src/ledger/work/lease.js';
import { databases } from '../support/databases.js';
import { stage } from '../support/staging.js';
import { claims, say, testSubject } from '../support/stores.js';

/** Far more than a call that does only its own work will see. */
const ENDLESS = 30;

describe.each(databases)('consolidation of a busy subject on $name', ({ create }) => {
  /** Another process writes each time that a candidate is about to be decided. */
  async function besideWriter(write, options = {}) {
    const database = await create();
    const writer = await testSubject({ database });
    let writes = 0;
    async function accept() {
      if (++writes === ENDLESS) throw new Error('It never runs out of work.');
      await write(writer, writes);
      return 'apply';
    }
    return testSubject({ database, accept, ...options });
  }

  it('leaves the messages that arrive meanwhile to the next call', async () => {
    const { memory } = await besideWriter(({ memory }, number) =>
      memory.add({ role: 'user', name: `Guest ${number}`, content: 'I live in Oslo.' }),
    );
    const { report } = await say(memory, 'I live in Porto.');
    expect(report).toMatchObject({ episodes: 1, applied: 1, pending: 1 });
    expect(await memory.surface()).toMatchObject({ state: 'ready' });
  });

  it('leaves the candidates that arrive meanwhile to the next call', async () => {
    const { memory, workspace } = await besideWriter(({ workspace }, number) =>
      stage(workspace, `Locker ${number} is blue.`),
    );
    await stage(workspace, 'The wiki is private.');
    expect(await memory.consolidate()).toMatchObject({ applied: 1 });
  });

  it('decides a candidate although memory changes before each of its transactions', async () => {
    const database = await create();
    const [writer, { memory, workspace }] = [
      await testSubject({ database }),
      await testSubject({ database }),
    ];
    const { write } = workspace.storage;
    let writes = 0;
    await memory.add('I live in Porto.');
    workspace.storage.write = async (...input) => {
      if (++writes === ENDLESS) throw new Error('It never gets its turn.');
      await writer.memory.remember(`Locker ${writes} is blue.`);
      return write(...input);
    };
    expect(await memory.consolidate()).toMatchObject({ episodes: 1, applied: 1 });
  });

  it('returns once its work is done, although others always win the lease', async () => {
    const database = await create();
    const [worker, { memory, workspace }] = [
      await testSubject({ database }),
      await testSubject({ database }),
    ];
    await memory.add('I live in Porto.');
    const { write } = workspace.storage;
    let lease = await acquireLease(worker.workspace);
    let turns = 0;
    workspace.storage.write = async (...input) => {
      if (++turns === ENDLESS) throw new Error('It waits for ever.');
      await workTurn(worker.workspace, { lease });
      await worker.memory.add('Hello again.');
      lease = await acquireLease(worker.workspace);
      return write(...input);
    };
    await memory.consolidate();
    await lease.release();
    expect(await claims(memory)).toEqual(['The user lives in Porto.']);
  });

  it('leaves the subject due when memory changes behind its last step', async () => {
    const { memory, workspace } = await testSubject({ database: await create() });
    const held = await acquireLease(workspace);
    const release = (options) => memory.remember('I live in Porto.').then(() => held.release(options));
    await workTurn(workspace, { lease: { ...held, release } });
    expect(await claimSubject(workspace)).toMatchObject({ subject: workspace.subject });
  });

  it('is still due after an upkeep', async () => {
    const { memory, workspace } = await testSubject({ database: await create() });
    await memory.remember('I live in Porto.');
    await memory.upkeep();
    expect(await claimSubject(workspace)).toMatchObject({ subject: workspace.subject });
  });
});
