// What users may rely on. After a change that is meant, `npx vitest run test/surface --update` rewrites the records.
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { serveControl } from '../../harness/control/control.js';
import control from '../../harness/control/openapi.json';
import { mockworld } from '../../index.js';
import { allCommands } from '../support/commands.js';
import { library } from '../support/library.js';
import { readTypings } from './typings.js';

const lines = (...parts) => `${parts.flat().join('\n')}\n`;

test('the package exports what is on record', async () => {
  const { bin, exports } = JSON.parse(readFileSync('package.json', 'utf8'));
  const sections = readTypings().map(({ name, values, exports, unnamed }) =>
    lines(
      [`## ${name}`, '', `At run time: ${values.join(', ') || 'nothing'}.`, '', '```ts', ...exports, '```'],
      unnamed.length > 0 ? ['', 'Parts of those, whose names are not exported:', '', '```ts', ...unnamed, '```'] : [],
    ),
  );
  const manifest = [`Commands: ${Object.keys(bin).join(', ')}.`, `Exports: ${Object.keys(exports).join(', ')}.`];
  await expect(['# The API\n', lines(manifest), ...sections].join('\n')).toMatchFileSnapshot('api.md');
});

function traitsOf({ mandatory, argChoices, defaultValue, presetArg, envVar, conflictsWith }) {
  const traits = [
    mandatory && 'required',
    argChoices && `one of ${argChoices.join(', ')}`,
    defaultValue !== undefined && `default ${JSON.stringify(defaultValue)}`,
    presetArg !== undefined && `alone ${JSON.stringify(presetArg)}`,
    envVar && `or $${envVar}`,
    conflictsWith?.length > 0 && `not with ${conflictsWith.join(', ')}`,
  ].filter(Boolean);
  return traits.length > 0 ? `  (${traits.join('; ')})` : '';
}

test('the commands take what is on record', async () => {
  const argumentText = (one) => {
    const name = one.name() + (one.variadic ? '...' : '');
    return `  ${one.required ? `<${name}>` : `[${name}]`}${traitsOf(one)}`;
  };
  const sections = [...allCommands()].map(([name, { registeredArguments, options }]) =>
    lines(name, registeredArguments.map(argumentText), options.map((one) => `  ${one.flags}${traitsOf(one)}`).sort()),
  );
  await expect(sections.join('\n')).toMatchFileSnapshot('commands.txt');
});

const routes = Object.entries(control.paths).flatMap(([path, { parameters: _, ...methods }]) =>
  Object.entries(methods).map(([method, operation]) => ({ method: method.toUpperCase(), path, ...operation })),
);

/** A JSON Schema, written as a type. */
function typeOf(schema) {
  if (schema.$ref) return schema.$ref.split('/').at(-1);
  if (schema.content) return typeOf(schema.content['application/json'].schema);
  const choices = schema.oneOf ?? schema.anyOf;
  if (choices && !schema.properties) return choices.map(typeOf).join(' | ');
  if (schema.allOf) return schema.allOf.map(typeOf).join(' & ');
  if (schema.enum || 'const' in schema)
    return (schema.enum ?? [schema.const]).map((one) => JSON.stringify(one)).join(' | ');
  if (schema.items) return `Array<${typeOf(schema.items)}>`;
  const members = Object.entries(schema.properties ?? {}).map(
    ([key, one]) => `${key}${schema.required?.includes(key) ? '' : '?'}: ${typeOf(one)}`,
  );
  if (typeof schema.additionalProperties === 'object') members.push(`[key]: ${typeOf(schema.additionalProperties)}`);
  return members.length > 0 ? `{ ${members.join(', ')} }` : [schema.type ?? 'unknown'].flat().join(' | ');
}

test('the control API describes what is on record', async () => {
  const sections = routes.map(({ method, path, requestBody, responses }) =>
    lines(
      `${method} ${path}`,
      requestBody ? [`  body ${typeOf(requestBody)}`] : [],
      Object.entries(responses).map(([status, answer]) => `  ${status} ${typeOf(answer)}`),
    ),
  );
  const named = ['responses', 'schemas'].flatMap((kind) =>
    Object.entries(control.components[kind] ?? {}).map(([name, schema]) => lines(`${name} = ${typeOf(schema)}`)),
  );
  await expect([...sections, ...named].join('\n')).toMatchFileSnapshot('control.txt');
});

test('the control API serves each route that it describes', async () => {
  const { url, close } = await serveControl(await mockworld('routes', { services: [library] }), 0);
  onTestFinished(close);
  const isLast = ({ method }) => Number(method === 'DELETE');
  for (const { method, path } of routes.toSorted((a, b) => isLast(a) - isLast(b))) {
    const response = await fetch(url + path.replace('{id}', 'default'), { method });
    expect(response.status, `${method} ${path}: ${await response.text()}`).toBeOneOf([200, 400]);
  }
});
