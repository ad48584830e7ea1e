import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { importModel } from '../../generator/import/index.js';
import { scratch } from '../support/scratch.js';

const name = { location: 'path', type: 'string', required: true, pattern: '^shelves/[^/]+/books/[^/]+$' };
const get = { httpMethod: 'GET', path: 'v1/{+name}', parameters: { name }, response: { $ref: 'Book' } };

function load(methods, more = {}) {
  const baseDir = scratch();
  const document = {
    kind: 'discovery#restDescription',
    version: 'v1',
    rootUrl: 'https://library.example.com/',
    servicePath: 'library/',
    auth: { oauth2: { scopes: { read: {}, all: {} } } },
    schemas: {
      Book: {
        id: 'Book',
        type: 'object',
        properties: {
          sequel: { $ref: 'Book' },
          notes: { type: 'any' },
          at: { type: 'string', format: 'google-datetime' },
        },
      },
    },
    resources: { shelves: { resources: { books: { methods } } } },
    ...more,
  };
  writeFileSync(join(baseDir, 'api.json'), JSON.stringify(document));
  return importModel({ sources: [{ from: 'api.json' }], baseDir });
}

test('nested methods become operations, with their parameters and scopes', async () => {
  const parameters = {
    tags: { location: 'query', type: 'string', repeated: true, enum: ['new', 'old'] },
    size: { location: 'query', type: 'integer', default: '20', maximum: '50' },
  };
  const { model, warnings } = await load({
    list: { httpMethod: 'GET', path: 'v1/books', parameters, scopes: ['read', 'all'] },
  });
  expect(warnings).toEqual([]);
  expect(model.hosts).toEqual(['library.example.com']);
  expect(model.operations).toMatchObject([
    {
      id: 'shelvesBooksList',
      route: '/library/v1/books',
      status: 204,
      scopes: ['read', 'all'],
      query: {
        properties: { tags: { type: 'array', items: { enum: ['new', 'old'] } }, size: { default: 20, maximum: 50 } },
      },
    },
  ]);
});

test.each([
  [{ flatPath: 'v1/shelves/{shelf}/books/{book}' }, '/library/v1/shelves/{shelf}/books/{book}', 0],
  [{ path: 'v1/{+name}:lend' }, '/library/v1/shelves/{shelvesId}/books/{booksId}:lend', 0],
  [{ parameters: { name: { ...name, pattern: '^.*$' } } }, '/library/v1/{name}', 1],
])('a reserved parameter is spelt out: %j', async (fields, route, warned) => {
  const { model, warnings } = await load({ get: { ...get, ...fields } });
  expect([model.operations[0].route, warnings.length]).toEqual([route, warned]);
  expect(model.components.Book.properties).toMatchObject({ sequel: { $ref: 'Book' }, at: { format: 'date-time' } });
});

test('a media upload is an operation of its own, which takes bytes', async () => {
  const mediaUpload = { protocols: { simple: { path: '/upload/library/v1/{+name}' } } };
  const { model } = await load({ scan: { ...get, httpMethod: 'POST', request: { $ref: 'Book' }, mediaUpload } });
  expect(model.operations.map(({ id, route, bodyType }) => [id, route, bodyType])).toEqual([
    ['shelvesBooksScan', '/library/v1/shelves/{shelvesId}/books/{booksId}', 'json'],
    ['shelvesBooksScanUpload', '/upload/library/v1/shelves/{shelvesId}/books/{booksId}', 'binary'],
  ]);
});

const METHOD = '#/resources/shelves/resources/books/methods';

test('a warning points at the method', async () => {
  const { warnings } = await load({ get: { ...get, parameters: { name, size: { type: 'whole' } } }, again: get });
  expect(warnings.map(({ where }) => where.replace(/.*#/, '#')).sort()).toEqual([`${METHOD}/again`, `${METHOD}/get`]);
});

test.each([
  [{ get: { ...get, response: { $ref: 'Bok' } } }, '$ref "Bok" names no schema', `${METHOD}/get/response/$ref`],
  [{ get: { ...get, httpMethod: 'FETCH' } }, 'no known HTTP method', `${METHOD}/get`],
  [{ get: { httpMethod: 'GET' } }, 'has no path', `${METHOD}/get`],
  [{ get: { ...get, parameters: ['name'] } }, 'must be an object', `${METHOD}/get/parameters`],
  [{}, 'declares no methods', 'api.json'],
])('a fault is located: %#', async (methods, problem, where) => {
  const { message } = await load(methods).catch((error) => error);
  expect(message).toContain(problem);
  expect(message).toContain(where);
});
