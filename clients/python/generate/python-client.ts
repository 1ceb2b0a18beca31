import { z } from 'zod';
import { openApiDocument, PROXY_TAG } from '../../../src/http/openapi.js';
import { endpointOf, LINES_TYPE } from '../../../src/http/protocol.js';
import { errorCodes } from '../../../src/memory/errors.js';
import type { Method as Declaration } from '../../../src/store/methods/method.js';
import { methodList } from '../../../src/store/subject-memory.js';
import { docstring, PythonTypes, pascalCase, type Schema, snakeCase } from './python-types.js';

type Content = Record<string, { schema?: Schema }>;

interface Operation {
  operationId: string;
  tags: string[];
  summary: string;
  parameters: { name: string; in: string; required: boolean; schema?: Schema; content?: Content }[];
  requestBody?: { content: Content };
  responses: { 200: { content: Content } };
}

interface Document {
  info: { version: string };
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

interface Parameter {
  name: string;
  type: string;
  about?: string;
  isRequired: boolean;
  isPositional: boolean;
}

interface Method {
  name: string;
  summary: string;
  /** The definition of the constant that is named like the method, in capitals. */
  route: string;
  parameters: Parameter[];
  /** Those that `store.subject` takes on its behalf. A method of the store has none. */
  subjectOptions?: Parameter[];
  result: string;
  file: Declaration['file'];
  hasProgress: boolean;
}

const NOTICE = '# Generated from the OpenAPI document by `npm run generate`. Do not edit.';
const JSON_TYPE = 'application/json';
const FILE_ARGUMENTS = { upload: ['source', 'Source'], download: ['destination', 'Destination'] };

/** The generated files of the Python package, by name. */
export function pythonClient(): Record<string, string> {
  const { info, paths, components } = openApiDocument() as Document;
  const types = new PythonTypes(components.schemas);
  types.of({ enum: [...errorCodes] }, 'ErrorCode');
  for (const name of Object.keys(components.schemas))
    types.component(name, name === 'Message' ? 'sent' : 'received');
  const methods = Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations)
      .filter(([, { tags }]) => !tags.includes(PROXY_TAG))
      .map(([verb, operation]) => methodOf(types, verb, path, operation)),
  );

  const routes = methods.map(({ route }) => route).join('\n');
  const body = [routes, ...classesOf(methods, ''), ...classesOf(methods, 'Async')].join('\n\n\n');
  const used = [...types.definitions.keys()].filter((name) => new RegExp(`\\b${name}\\b`).test(body));
  return {
    'types.py': `${NOTICE}
"""What the methods take and give. Each is a plain dict, with the keys of the JSON."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, Literal, NotRequired, TypedDict


${[...types.definitions.values()].join('\n\n\n')}
`,
    '_methods.py': `${NOTICE}

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, Literal

from ._calls import Call, Model, OnProgress, Route
from ._connections import AsyncConnection, Connection
from ._files import Destination, Source
from .types import (
${used
  .sort()
  .map((name) => `    ${name},\n`)
  .join('')})

VERSION = "${info.version}"

${body}
`,
  };
}

function methodOf(types: PythonTypes, verb: string, path: string, operation: Operation): Method {
  const { operationId, summary, parameters, requestBody, responses } = operation;
  // The document doesn't say which fields are the library's positional arguments, or the subject's options.
  const declared = methodList.find(([name]) => name === operationId)?.[1];
  const optionNames = declared ? Object.keys(endpointOf(declared).subjectOptions.shape) : [];
  const positional = Object.keys(declared?.arguments ?? {});
  const toParameter = (name: string, schema: Schema, isRequired: boolean): Parameter => ({
    name,
    type: types.of(schema, pascalCase(operationId) + pascalCase(name), 'sent', name),
    about: schema.description,
    isRequired,
    isPositional: isRequired || positional.includes(name),
  });

  const inAddress = parameters
    .filter(({ name }) => !declared || name !== 'subject')
    .map(({ name, schema, content, required }) =>
      toParameter(name, schema ?? content?.[JSON_TYPE]?.schema ?? {}, required),
    );
  const { properties, required = [] } = requestBody?.content[JSON_TYPE]?.schema ?? {};
  const inBody = Object.entries(properties ?? {}).map(([name, schema]) =>
    toParameter(name, schema as Schema, required.includes(name)),
  );

  // A download's body is the file, and its result is in a header.
  const reply = responses[200].content;
  const resultSchema = reply[JSON_TYPE]?.schema ?? (z.toJSONSchema(declared?.result ?? z.any()) as Schema);
  const result = types.of(resultSchema, `${pascalCase(operationId)}Result`);
  const hasProgress = LINES_TYPE in reply;
  const route = [
    ...[verb.toUpperCase(), path, properties ? 'body' : 'query'].map((text) => `"${text}"`),
    `[${optionNames.map((name) => `"${name}"`).join(', ')}]`,
    ...(hasProgress || declared?.long ? ['long=True'] : []),
  ];
  return {
    name: operationId,
    summary,
    route: `${constantOf(operationId)}: Route[${result}] = Route(${route.join(', ')})`,
    parameters: [...inAddress.filter(({ name }) => !optionNames.includes(name)), ...inBody],
    subjectOptions: declared && inAddress.filter(({ name }) => optionNames.includes(name)),
    result,
    file: declared?.file,
    hasProgress,
  };
}

function constantOf(operationId: string): string {
  return operationId.replace(/[A-Z]/g, '_$&').toUpperCase();
}

function classesOf(methods: Method[], flavour: '' | 'Async'): string[] {
  const [ofSubject, ofStore] = [true, false].map((wanted) =>
    methods
      .filter(({ subjectOptions }) => Boolean(subjectOptions) === wanted)
      .map((method) => writeMethod(method, flavour)),
  ) as [string[], string[]];
  const options = [
    ...new Map(
      methods.flatMap(({ subjectOptions = [] }) => subjectOptions).map((each) => [each.name, each]),
    ).values(),
  ];
  const id = { name: 'subject', type: 'str', isRequired: true, isPositional: true };
  return [
    `class ${flavour}SubjectMemory:
    """One subject's memory, from \`${flavour}Sediment.subject\`."""

    def __init__(self, connection: ${flavour}Connection, subject: Mapping[str, object]) -> None:
        self._connection = connection
        self._subject = subject

${ofSubject.join('\n\n')}`,
    `class ${flavour}Sediment(${flavour}Connection):
    """A store that \`sediment serve\` holds."""

${writeHead('def subject', [id, ...options], `${flavour}SubjectMemory`, 'The memory of one person, team or agent')}
        return ${flavour}SubjectMemory(self, ${writeFields([id, ...options])})

${ofStore.join('\n\n')}`,
  ];
}

function writeMethod(
  { name, summary, parameters, subjectOptions, result, file, hasProgress }: Method,
  flavour: string,
): string {
  const [fileName = '', fileType = ''] = file ? FILE_ARGUMENTS[file] : [];
  const all: Parameter[] = [
    ...(file ? [{ name: fileName, type: fileType, isRequired: true, isPositional: true }] : []),
    ...parameters,
    ...(hasProgress
      ? [{ name: 'onProgress', type: 'OnProgress', isRequired: false, isPositional: false }]
      : []),
  ];
  // An operation of the store is called `storeChanges` where a subject has `changes`.
  const definition = `${flavour && 'async '}def ${snakeCase(name).replace(/^store_/, '')}`;
  const [connection, subject] = subjectOptions ? ['self._connection', 'self._subject'] : ['self', '{}'];
  const call = [constantOf(name), subject, writeFields(parameters), ...(hasProgress ? ['on_progress'] : [])];
  return `${writeHead(definition, all, result, summary)}
        call = Call(${call.join(', ')})
        return ${flavour && 'await '}${connection}._${file ?? 'send'}(${file ? `call, ${fileName}` : 'call'})`;
}

function writeHead(definition: string, parameters: Parameter[], result: string, summary: string): string {
  const declare = ({ name, type, isRequired }: Parameter): string =>
    `${snakeCase(name)}: ${isRequired ? type : `${type.replace(/ \| None$/, '')} | None = None`}`;
  const named = parameters.filter(({ isPositional }) => !isPositional).map(declare);
  const positional = parameters.filter(({ isPositional }) => isPositional).map(declare);
  const list = ['self', ...positional, ...(named.length > 0 ? ['*', ...named] : [])];
  const described = parameters.flatMap(({ name, about }) =>
    about ? `\n    ${snakeCase(name)}: ${about}` : [],
  );
  const text = `${summary}.${described.length > 0 ? `\n\nArgs:${described.join('')}` : ''}`;
  const signature =
    named.length > 0 ? `\n${list.map((each) => `        ${each},\n`).join('')}    ` : list.join(', ');
  return `    ${definition}(${signature}) -> ${result}:\n${docstring(text, '        ')}`;
}

function writeFields(parameters: Parameter[]): string {
  return `{${parameters.map(({ name }) => `"${name}": ${snakeCase(name)}`).join(', ')}}`;
}
