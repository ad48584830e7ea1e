import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { clientOf } from '../support/client.js';
import { gmailWorld } from './support.js';

const LABELS = '/gmail/v1/users/me/labels';

async function client() {
  return clientOf((await gmailWorld()).world, 'gmail', { authorization: 'Bearer ya29.test' });
}

test('a header can stand for the method, and the body for the query of a GET', async () => {
  const call = await client();
  const as = (method) => ({ 'x-http-method-override': method });
  const { id } = call('POST', LABELS, { name: 'Old' }).body;
  expect(call('POST', `${LABELS}/${id}`, { name: 'New' }, as('PATCH')).status).toBe(200);
  expect(call('POST', `${LABELS}/${id}`, 'fields=name', as('GET')).body).toEqual({ name: 'New' });
  expect(call('GET', `${LABELS}/${id}`, undefined, as('DELETE')).body.name).toBe('New');
});

test('a gzipped body is read, unless it is broken or unpacks past the limit', async () => {
  const call = await client();
  const create = (body) => call('POST', LABELS, body, { 'content-encoding': 'gzip' });
  expect(create(gzipSync('{"name":"Packed"}')).body.name).toBe('Packed');
  for (const body of [Buffer.from('{"name":"Plain"}'), gzipSync(`{"name":"Big"}${' '.repeat(33 * 2 ** 20)}`)]) {
    expect(create(body)).toMatchObject({ status: 400, text: expect.stringContaining('not gzip data') });
  }
});
