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
