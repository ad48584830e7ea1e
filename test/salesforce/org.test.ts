import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { designConnector } from '../../generator/design.js';
import { planConnector } from '../../generator/generate.js';
import { writePlan } from '../../generator/write-plan.js';
import { gen } from '../generator/sync-support.js';
import { errorOf, orgWith } from './support.js';

const folder = mkdtempSync(join(tmpdir(), 'twinsmith org '));
afterAll(() => rmSync(folder, { recursive: true }));

const field = (name, type, more = {}) => ({
  name,
  type,
  createable: true,
  updateable: true,
  nillable: true,
  filterable: true,
  ...more,
});
const DESCRIBES = [
  {
    name: 'Account',
    fields: [field('Code__c', 'string', { externalId: true, unique: true })],
    childRelationships: [{ childSObject: 'Shipment__c', field: 'Account__c', relationshipName: 'Shipments__r' }],
  },
  {
    name: 'Shipment__c',
    keyPrefix: 'a0B',
    fields: [
      { name: 'Id', type: 'id', filterable: true },
      field('Account__c', 'reference', {
        referenceTo: ['Account'],
        relationshipName: 'Account__r',
        nillable: false,
        cascadeDelete: true,
      }),
      field('Modes__c', 'multipicklist', {
        restrictedPicklist: true,
        picklistValues: [{ value: 'Sea' }, { value: 'Air' }],
      }),
      field('Insured__c', 'boolean', { defaultValueFormula: 'true' }),
    ],
  },
];

function plan(describes) {
  writeFileSync(join(folder, 'describe.json'), JSON.stringify(describes));
  return planConnector('salesforce', { cwd: folder, specs: ['describe.json'], out: 'twin' });
}

const open = orgWith(
  { accounts: { acme: { Name: 'Acme', Code__c: 'A-1' } }, shipments: { first: { Account__c: '$acme' } } },
  async () => {
    writePlan(await plan(DESCRIBES));
    return join(folder, 'twin');
  },
);

test("an org's own objects and fields get the rules from their metadata", async () => {
  const { api, query, world } = await open();
  const post = (body) => api('POST', 'sobjects/Shipment__c', body);
  const Account__r = { Code__c: 'a-1' };
  expect(
    [
      post({}),
      post({ Account__r, Modes__c: 'Sea;Rail' }),
      api('POST', 'sobjects/Account', { Name: 'B', Code__c: 'A-1' }),
    ].map(errorOf),
  ).toEqual(['400 REQUIRED_FIELD_MISSING', '400 INVALID_OR_NULL_FOR_RESTRICTED_PICKLIST', '400 DUPLICATE_VALUE']);
  expect(post({ Account__r, Modes__c: 'Sea;Air' }).body.id).toMatch(/^a0B/);
  world.assert('exactly one shipment was created');
  const { body } = query(
    "SELECT (SELECT Insured__c, Account__r.Name FROM Shipments__r WHERE Modes__c INCLUDES ('Air;Sea')) FROM Account",
  );
  expect(body.records[0].Shipments__r.records).toMatchObject([{ Insured__c: true, Account__r: { Name: 'Acme' } }]);
  expect(api('DELETE', 'sobjects/Account/Code__c/A-1').status).toBe(204);
  expect(query('SELECT Id FROM Shipment__c').body.totalSize).toBe(0);
});

test('a result that PowerShell saved, as UTF-16 with a wrapper, is read', async () => {
  const text = `\uFEFF${JSON.stringify({ status: 0, result: DESCRIBES[1] })}`;
  writeFileSync(join(folder, 'wide.json'), Buffer.from(text, 'utf16le'));
  const { blueprint } = await designConnector('salesforce', { cwd: folder, specs: ['wide.json'] });
  expect(blueprint.definition.resources.shipments?.schema).toBe('Shipment__c');
});

test.each([
  [{ name: 'X__c', keyPrefix: 'a01', fields: [] }, 'X__c has no field Id'],
  [
    { name: 'X__c', keyPrefix: 'a01', fields: [{ name: 'a"b', type: 'id' }] },
    'X__c.fields.0.name: expected an API name',
  ],
  [{ name: 'X__c', keyPrefix: '001', fields: [{ name: 'Id', type: 'id' }] }, 'share the key prefix 001'],
  [{ openapi: '3.0.0' }, 'this is not a describe result'],
])('%j is refused', async (describe, message) => {
  await expect(plan(describe)).rejects.toThrow(message);
});

test('a replay takes the custom objects that its cassettes describe', async () => {
  const exchange = (method, path, status, answer, body) => ({
    request: {
      method,
      url: `https://example.my.salesforce.com/services/data/v62.0/sobjects/Crate__c${path}`,
      headers: [{ name: 'content-type', value: 'application/json' }],
      postData: body && { mimeType: 'application/json', text: JSON.stringify(body) },
    },
    response: { status, headers: [], content: { mimeType: 'application/json', text: JSON.stringify(answer) } },
  });
  const described = {
    name: 'Crate__c',
    keyPrefix: 'a0C',
    fields: [{ name: 'Id', type: 'id' }, field('Size__c', 'string')],
  };
  const entries = [
    exchange('POST', '', 201, { id: 'a0C000000000001EAA', success: true, errors: [] }, { Size__c: 'L' }),
    exchange('GET', '/describe', 200, described),
  ];
  writeFileSync(join(folder, 'crate.har'), JSON.stringify({ log: { version: '1.2', entries } }));
  const { stdout, stderr } = await gen(folder, ['conform', 'salesforce', '--replay', 'crate.har', '--json']);
  expect(stderr).toContain('takes 1 description');
  expect(JSON.parse(stdout)).toMatchObject({ replayed: 1, passed: 1 });
});
