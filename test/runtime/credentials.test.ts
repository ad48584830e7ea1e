import { expect, test } from 'vitest';
import { mockworld } from '../../index.js';
import { clientOf } from '../support/client.js';
import { library } from '../support/library.js';

const open = (hooks, options = {}) =>
  mockworld('keys', { services: [{ ...library, ...hooks }], port: false, ...options });
const as = (world, key) => clientOf(world, 'library', { authorization: `Bearer ${key}` });

test('a credential that the service issued works beside the listed ones', async () => {
  const world = await open({ issued: (_, key) => key === 'issued' }, { keys: { library: ['listed'] } });
  const statuses = ['listed', 'issued', 'other'].map((key) => as(world, key)('GET', '/api/books').status);
  expect(statuses).toEqual([200, 200, 401]);
});

test('a concealed secret is in the answer and not in the journal', async () => {
  const ping = (call) => {
    call.conceal('s3cret');
    return { keys: ['s3cret'], name: 'deploy' };
  };
  const world = await open({ handlers: [{ ping }] });
  expect(as(world, 'k')('GET', '/api/ping').body.keys).toEqual(['s3cret']);
  expect(world.journal()[0].response).toEqual({ keys: ['[concealed]'], name: 'deploy' });
});

test('errors can name a nested parameter with dots', async () => {
  const errors = { ...library.definition.errors, envelope: { field: '{{param}}' }, dottedParams: true };
  const world = await open({ definition: { ...library.definition, errors } });
  expect(as(world, 'k')('POST', '/api/books', { data: { title: 'T', pages: 'many' } }).body).toEqual({
    field: 'data.pages',
  });
});

test('where GET and POST are alike, a form or JSON carries the parameters, and a form the credential', async () => {
  const conventions = { mergeParameters: true, getOrPost: true };
  const world = await open({ definition: { ...library.definition, conventions } });
  expect(clientOf(world, 'library')('POST', '/api/books', 'key=s3cret&data[title]=T').status).toBeLessThan(300);
  expect(clientOf(world, 'library')('POST', '/api/books', 'data[title]=T').status).toBe(401);
  expect(as(world, 'k')('POST', '/api/ping', { word: 'hi' }).status).toBe(200);
  expect(world.journal().at(-1).query).toEqual({ word: 'hi' });
  expect(as(world, 'k')('DELETE', '/api/ping').status).toBe(404);
  expect(JSON.stringify(world.journal())).not.toContain('s3cret');
});

test('one kind of error can have an envelope of its own', async () => {
  const kinds = { missing_credential: { envelope: { denied: '{{kind}}' } } };
  const world = await open({ definition: { ...library.definition, errors: { ...library.definition.errors, kinds } } });
  expect(clientOf(world, 'library')('GET', '/api/books').body).toEqual({ denied: 'missing_credential' });
});

test("a connector's initial records are part of the starting state", async () => {
  const world = await open({ initial: { books: [{ title: 'Welcome' }] } });
  await world.reset();
  expect(world.state().library.books).toMatchObject([{ title: 'Welcome' }]);
});
