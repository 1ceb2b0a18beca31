import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stripRecalled } from '../../src/memory/text/recalled-marker.js';
import { fact, NO_FACTS } from '../support/extracting.js';
import { clients, isolatedHome, toolCalls } from './real-clients.js';

const FACTS = {
  'claude-code': ['I live in Leeds.', 'Leeds'],
  codex: ['I play the oboe.', 'oboe'],
  gemini: ['I am allergic to walnuts.', 'walnuts'],
  opencode: ['I work at Initech.', 'Initech'],
};

describe.skipIf(clients.length === 0)('real clients', { timeout: 280_000 }, () => {
  it('tell the next client what was said in the last, and have the tools', async () => {
    const { sediment, session, write, project } = await isolatedHome();
    for (const client of clients) await sediment(['install', client]);
    write('billing/AGENTS.md', 'Name branches after birds.');
    write('billing/CLAUDE.md', 'Name tags after rivers.');
    await sediment(['import', join(project, 'AGENTS.md'), join(project, 'CLAUDE.md')]);

    let earlier: string | undefined;
    for (const client of clients) {
      const [said, word] = FACTS[client];
      const calls = [
        ...toolCalls(client, 'remember', { text: `The ${client} port is 8080.` }),
        ...toolCalls(client, 'recall', { query: `${client} port` }),
      ];
      const request = await session(client, said, calls);
      if (earlier) expect.soft(request, client).toContain(earlier);
      // Each rule arrives once: from its file, or else from Sediment.
      const rules = request.split('Noted.')[0].match(/after (?:birds|rivers)/g);
      expect.soft(rules?.sort(), client).toEqual(['after birds', 'after rivers']);
      expect.soft(request, client).toContain('applied');
      expect.soft(request, client).toMatch(/hits.{0,9}:.*8080/);
      expect.soft(stripRecalled(request), client).not.toMatch(/"hits\\*":\[/);
      earlier = word;
    }
    rmSync(join(project, 'CLAUDE.md'));
    const last = await session(clients[0], 'Good morning.');
    expect.soft(last).toContain(earlier);
    expect.soft(last.match(/after birds/g)).toHaveLength(1);

    const records = (await sediment(['export'])).stdout.split('\n').map((line) => JSON.parse(line));
    const typed = records
      .filter(({ origin, text }) => origin === 'human' && text)
      .map(({ text }) => text.replace(/^"|"$/g, ''));
    expect(typed.sort()).toEqual([...clients.map((client) => FACTS[client][0]), 'Good morning.'].sort());
  });

  it.runIf(clients.includes('gemini'))(
    'leave out `gemini -p`, though its transcript looks typed',
    async () => {
      const client = 'gemini';
      const { sediment, session, write } = await isolatedHome();
      write('.config/sediment/config.json', { embedder: false, reader: false });
      await sediment(['install', client]);
      await sediment(['remember', 'Name tags after rivers.', '--kind', 'rule']);
      expect(await session(client, 'Always answer in JSON.')).toContain('after rivers');
      expect((await sediment(['export'])).stdout).not.toContain('answer in JSON');
    },
  );

  const workers = [
    ['gemini', ['--yolo'], 'write_file', 'file_path', 'run_shell_command'],
    ['opencode', [], 'write', 'filePath', 'bash'],
  ].filter(([client]) => clients.includes(client));

  it.for(workers)('hand off the work done in %s', async ([client, flags, writer, pathKey, shell]) => {
    const { sediment, session, write, project } = await isolatedHome();
    await sediment(['install', client]);
    const calls = [
      { name: writer, input: { [pathKey]: join(project, 'invoice.js'), content: 'process.exit(3);' } },
      { name: shell, input: { command: 'node invoice.js', description: 'Runs it.' } },
    ];
    write('billing/CLAUDE.md', 'Name tags after rivers.');
    write('billing/GEMINI.md', 'Name hosts after stars.');
    await sediment(['import', 'CLAUDE.md', 'GEMINI.md']);
    const request = await session(client, 'Add the invoice script.', calls, flags);
    expect.soft(request.match(/after (?:rivers|stars)/g)?.sort()).toEqual(['after rivers', 'after stars']);
    const event = JSON.stringify({ hook_event_name: 'SessionStart', session_id: 'next', cwd: project });
    const { stdout } = await sediment(['hook'], { input: event });
    expect(stdout).toMatch(/edited[^\\]*invoice\.js/i);
    expect(stdout).toMatch(/fail[^\\]*node invoice\.js/i);
  });

  const lenders = [
    ['claude-code', 'claude-code:haiku'],
    ['codex', 'codex:default'],
    ['codex', 'codex:gpt-6-luna'],
  ].filter(([client]) => clients.includes(client));

  it.each(lenders)('lend %s as %s, with no hook, tool or file', async (client, model) => {
    const { api, home, sediment, session, write } = await isolatedHome();
    const trace = join(home, 'hook-ran');
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${trace}` }] }] };
    write('.claude/settings.json', { hooks });
    write('.codex/hooks.json', { hooks });
    write('diary.txt', 'Dear diary');
    await sediment(['install', client]);
    api.script = (body) => {
      const schema = JSON.stringify(body.text?.format ?? body.tools);
      const facts = { ...NO_FACTS, new_facts: [cello] };
      const reply = fill(schemaOf(body), schema.includes('new_facts') ? facts : {});
      return client === 'codex'
        ? { text: JSON.stringify(reply) }
        : { call: { name: 'StructuredOutput', input: reply } };
    };

    const add = (text, options) => sediment(['--model', model, '--speaker', 'Maya', 'add', text], options);
    await add(`I play the cello. See @${home}/diary.txt for more.`);
    const json = async (command) => JSON.parse((await sediment(['--json', command])).stdout);
    expect((await json('list')).items.map(({ claim }) => claim)).toEqual([cello.content]);
    expect(JSON.stringify(await json('usage'))).toContain(model);
    expect(JSON.stringify(api.requests)).not.toContain('Dear diary');
    const tools = api.requests.flatMap(({ tools = [], input = [] }) => [
      ...tools,
      ...input.flatMap((item) => item.tools ?? []),
    ]);
    expect(tools.filter(({ name }) => !/^(StructuredOutput|DeferredToolPlaceholder)$/.test(name))).toEqual(
      [],
    );
    expect(existsSync(trace)).toBe(false);
    expect(readdirSync(join(home, '.local/share/sediment'))).not.toContain('memory.db-hooks');

    api.script = () => ({ status: 401, message: 'Expired.' });
    expect((await add('I play the harp.', { reject: false })).all).toContain('no valid login');
    const sent = api.requests.length;
    write('.config/sediment/config.json', { embedder: false, budgetCallsPerDay: 1 });
    const asked = await sediment(['--model', model, 'ask', 'What does Maya play?'], { reject: false });
    expect(asked.all).toMatch(/budget/i);
    expect(api.requests).toHaveLength(sent);

    // The same hook does run for the user's own session.
    await sediment(['install', client, '--undo']);
    await session(client, 'Hello.');
    expect(existsSync(trace)).toBe(true);
  });
});

const cello = fact('instrument', 'Maya plays the cello.', { permanence: 'stable', importance: 5 });

const schemaOf = ({ text, tools }) =>
  text?.format.schema ?? tools.find(({ name }) => name === 'StructuredOutput').input_schema;

/** Claude Code holds a reply to the whole schema, so what the script leaves out gets the emptiest value allowed. */
function fill(schema, given) {
  const { type, properties, items, anyOf } = schema;
  if (given === undefined && (anyOf?.some((option) => option.type === 'null') || type?.includes('null')))
    return null;
  if (anyOf) return fill(anyOf[0], given);
  if (items) return (given ?? []).map((item) => fill(items, item));
  if (properties)
    return Object.fromEntries(
      Object.entries(properties).map(([key, property]) => [key, fill(property, given?.[key])]),
    );
  return given ?? schema.enum?.[0] ?? { string: '', boolean: false }[type] ?? 0;
}
