import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { mockworld } from '../../index.js';
import { clientOf } from '../support/client.js';

export const ROOT = '/services/data/v59.0';

/** One world for a file, and a function that forks it for a test. */
export function orgWith(data = {}, service = () => 'salesforce') {
  let base;
  let seeded;
  beforeAll(async () => {
    base = await mockworld('CRM', { services: [await service()], now: '2026-05-13T10:00:00Z' });
    seeded = base.seed({ salesforce: data }).salesforce;
  }, 60_000);
  afterAll(() => base.close());
  return async () => {
    const world = await base.fork();
    onTestFinished(() => world.close());
    const client = clientOf(world, 'salesforce', { authorization: 'Bearer test' });
    const api = (method, path, body?, headers?) =>
      client(method, path.startsWith('/') ? path : `${ROOT}/${path}`, body, headers);
    const query = (text, endpoint = 'query') => api('GET', `${endpoint}?q=${encodeURIComponent(text)}`);
    const create = (type, fields) => api('POST', `sobjects/${type}`, fields).body.id;
    const read = (type, id) => api('GET', `sobjects/${type}/${id}`).body;
    return { world, api, query, create, read, seeded };
  };
}

export const errorOf = ({ status, body }) => `${status} ${body?.[0]?.errorCode}`;
