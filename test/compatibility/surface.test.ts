import { readdirSync, readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Command } from 'commander';
import { expect, it } from 'vitest';
import { addGlobalOptions, loadCommands } from '../../src/cli/run.js';
import { settingsSchema, variableOf } from '../../src/cli/settings.js';
import { openApiDocument } from '../../src/http/openapi.js';
import { errorCodes } from '../../src/memory/errors.js';
import { subjectOptionsSchema } from '../../src/store/schemas.js';
import { storeOptionsSchema } from '../../src/store/store-options.js';
import { methodList } from '../../src/store/subject-memory.js';
import { MAIN, testCli } from '../support/cli.js';
import { testSubject } from '../support/stores.js';

const under = (heading, names) => names.map((name) => `${heading} ${name}`);

function exported() {
  const entries = Object.entries(JSON.parse(readFileSync('package.json', 'utf8')).exports);
  return entries.flatMap(([entry, { types }]) => {
    const lists = types ? [...readFileSync(types, 'utf8').matchAll(/export (?:type )?\{([^}]*)\}/g)] : [];
    return under(
      `export ${entry}`,
      lists.flatMap(([, names]) => names.match(/\w+(?=\s*(?:,|$))/g)),
    );
  });
}

async function library() {
  const { store, memory } = await testSubject();
  return [
    ...under('store method', Object.keys(store)),
    ...under('store option', Object.keys(storeOptionsSchema.shape)),
    ...under('subject method', Object.keys(memory)),
    ...under('subject option', Object.keys(subjectOptionsSchema.shape)),
    ...under('error', errorCodes),
  ];
}

async function wholeProgram() {
  const program = addGlobalOptions(new Command('sediment'));
  for (const command of await loadCommands(program, {})) program.addCommand(command);
  return program;
}

async function commands() {
  const program = await wholeProgram();
  const linesOf = (command, path) => [
    [path, ...command.registeredArguments.map((argument) => `<${argument.name()}>`)].join(' '),
    ...under(
      path,
      command.options.map(({ long }) => long),
    ),
    ...command.commands.flatMap((child) => linesOf(child, `${path} ${child.name()}`)),
  ];
  return [...linesOf(program, 'sediment'), ...under('setting', Object.keys(settingsSchema.shape))];
}

/** The paths of a schema's fields, and the values that they can have. Named schemas are listed on their own. */
function fieldsOf(schema, path = '') {
  const wrapped = [schema?.items, schema?.anyOf, schema?.oneOf, schema?.allOf].flat().filter(Boolean);
  const values = schema?.enum ?? [schema?.const ?? []].flat();
  return [
    ...(schema?.$ref ? [`${path} as ${schema.$ref.split('/').at(-1)}`.trim()] : []),
    // Error codes have a list of their own.
    ...values
      .filter((value) => value !== '')
      .filter((value) => !/\bcode$/.test(path) || !errorCodes.includes(value))
      .map((value) => `${path}=${value}`),
    ...wrapped.flatMap((inner) => fieldsOf(inner, path)),
    ...Object.entries(schema?.properties ?? {}).flatMap(([name, field]) => {
      const inner = path ? `${path}.${name}` : name;
      return [inner, ...fieldsOf(field, inner)];
    }),
  ];
}

function routes() {
  const { paths, components } = openApiDocument();
  const bodyFields = (message) => fieldsOf(message?.content?.['application/json']?.schema);
  return [
    ...Object.entries(paths).flatMap(([path, operations]) =>
      Object.entries(operations).flatMap(([verb, { parameters = [], requestBody, responses }]) => {
        const route = `${verb.toUpperCase()} ${path.replace('/subjects/{subject}', '/…')}`;
        const taken = [
          ...parameters
            .filter((parameter) => parameter.in === 'query')
            .flatMap(({ name, schema }) => [`?${name}`, ...fieldsOf(schema, `?${name}`)]),
          ...bodyFields(requestBody),
        ];
        return [
          route,
          ...under(`${route} takes`, taken),
          ...under(`${route} gives`, bodyFields(responses[200])),
        ];
      }),
    ),
    ...Object.entries(components.schemas ?? {}).flatMap(([name, schema]) =>
      under(`schema ${name}`, fieldsOf(schema)),
    ),
  ];
}

function variables() {
  const sources = readdirSync('src', { recursive: true }).filter((path) => /(?<!\.test)\.ts$/.test(path));
  const named = sources.flatMap((path) => readFileSync(`src/${path}`, 'utf8').match(/\bSEDIMENT_\w+/g) ?? []);
  return under('variable', [...named, ...Object.keys(settingsSchema.shape).map(variableOf)]);
}

async function tools() {
  const client = new Client({ name: 'surface', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [MAIN, 'mcp', '--staging-tools'],
      env: testCli().env,
    }),
  );
  const { tools } = await client.listTools().finally(() => client.close());
  return tools.flatMap(({ name, inputSchema, outputSchema }) => [
    `tool ${name}`,
    ...under(`tool ${name} takes`, fieldsOf(inputSchema)),
    ...under(`tool ${name} gives`, fieldsOf(outputSchema)),
  ]);
}

it('keeps every public name', async () => {
  const lines = [
    ...exported(),
    ...(await library()),
    ...(await commands()),
    ...variables(),
    ...routes(),
    ...(await tools()),
  ];
  await expect(`${[...new Set(lines)].sort().join('\n')}\n`).toMatchFileSnapshot('surface.txt');
});

it("gives a command each of its method's options, under the same name", async () => {
  const { commands } = await wholeProgram();
  const missing = methodList.flatMap(([method, { options }]) => {
    const command = commands.find((each) => each.name() === method.replace(/[A-Z]/g, '-$&').toLowerCase());
    if (!command) return method;
    const taken = [
      ...command.options.map((option) => option.attributeName()),
      ...command.registeredArguments.map((argument) => argument.name()),
    ];
    const fields = Object.keys(options?.shape ?? {});
    return under(
      method,
      fields.filter((field) => !taken.includes(field)),
    );
  });
  expect(missing.sort()).toEqual([
    // An agent runs jobs through MCP or HTTP. An id's prefix says what it names.
    'callTool',
    'cancelJob',
    'erase episodeId',
    'erase memoryId',
    'job',
    'startJob',
  ]);
});
