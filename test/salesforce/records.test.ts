import { expect, test } from 'vitest';
import { longId } from '../../connectors/salesforce/org/ids.js';
import { errorOf, orgWith, ROOT } from './support.js';

const open = orgWith({
  accounts: { acme: { Name: 'Acme' } },
  contacts: { ana: { Name: 'Ana Silva', Email: 'ana@example.com', AccountId: '$acme' } },
  opportunities: { deal: { Name: 'Renewal', Amount: 1200, AccountId: '$acme', CloseDate: '$now + 9d' } },
  users: { sam: { Name: 'Sam Ray', Email: 'sam@example.com' } },
});
const account = (Name) => ({ attributes: { type: 'Account' }, Name });

test('an id has two forms, and the long one ignores case', async () => {
  expect(longId('001A0000006Vm9r')).toBe('001A0000006Vm9rIAC');
  const { read, seeded } = await open();
  const { Id } = seeded.accounts.acme;
  expect([read('account', Id.slice(0, 15)).Id, read('Account', Id.toLowerCase()).Id]).toEqual([Id, Id]);
});

test.each([
  ['Opportunity', { Name: 'x' }, '400 REQUIRED_FIELD_MISSING'],
  ['Account', { Name: 'x', Nope: 1 }, '400 INVALID_FIELD'],
  ['Account', { Name: 'x'.repeat(256) }, '400 STRING_TOO_LONG'],
  ['Account', { Name: 'x', AnnualRevenue: 'much' }, '400 JSON_PARSER_ERROR'],
  ['Contact', { LastName: 'x', Birthdate: '2026-02-30' }, '400 JSON_PARSER_ERROR'],
  ['Contact', { LastName: 'x', Name: 'x' }, '400 INVALID_FIELD_FOR_INSERT_UPDATE'],
  ['Contact', { LastName: 'x', Email: 'x' }, '400 INVALID_EMAIL_ADDRESS'],
  ['Contact', { LastName: 'x', AccountId: 'x' }, '400 MALFORMED_ID'],
  ['Contact', { LastName: 'x', AccountId: '005000000000001' }, '400 FIELD_INTEGRITY_EXCEPTION'],
  ['Contact', { LastName: 'x', AccountId: '001000000000001' }, '400 INVALID_CROSS_REFERENCE_KEY'],
  ['Task', { TaskSubtype: 'Fax' }, '400 INVALID_OR_NULL_FOR_RESTRICTED_PICKLIST'],
  ['Event', { Subject: 'x' }, '400 REQUIRED_FIELD_MISSING'],
  ['Profile', { Name: 'x' }, '400 INVALID_TYPE_FOR_OPERATION'],
  ['Nope', {}, '404 NOT_FOUND'],
])('%s %j gets %s', async (type, body, wanted) => {
  const { api, world } = await open();
  expect([errorOf(api('POST', `sobjects/${type}`, body)), world.diff()]).toEqual([wanted, []]);
});

test('a stage and a status set what follows from them, in words that assertions know', async () => {
  const { api, read, create, world, seeded } = await open();
  const { Id } = seeded.opportunities.deal;
  expect(read('Opportunity', Id)).toMatchObject({ Probability: 10, ExpectedRevenue: 120, CloseDate: '2026-05-22' });
  api('PATCH', `sobjects/Opportunity/${Id}`, { StageName: 'closed won' });
  expect(read('Opportunity', Id)).toMatchObject({
    IsWon: true,
    Probability: 100,
    ForecastCategory: 'Closed',
    CloseDate: '2026-05-13',
  });
  const id = create('Case', { Subject: 'Leak', Status: 'Closed', ContactId: seeded.contacts.ana.Id });
  expect(read('Case', id)).toMatchObject({
    CaseNumber: '00001000',
    AccountId: seeded.accounts.acme.Id,
    ClosedDate: '2026-05-13T10:00:00.000+0000',
  });
  world.assert('the opportunity was won');
  world.assert('exactly one case mentioning "Leak" was created');
  world.assert('nothing else changed');
  expect(() => world.assert('the opportunity was lost')).toThrow();
});

test('a delete cascades, is held back by a case, and shows in queryAll', async () => {
  const { api, create, query, seeded } = await open();
  const path = `sobjects/Account/${seeded.accounts.acme.Id}`;
  const id = create('Case', { AccountId: seeded.accounts.acme.Id });
  expect([errorOf(api('DELETE', path)), query('SELECT Id FROM Contact').body.totalSize]).toEqual([
    '400 DELETE_FAILED',
    1,
  ]);
  api('DELETE', `sobjects/Case/${id}`);
  expect([api('DELETE', path).status, errorOf(api('DELETE', path))]).toEqual([204, '404 ENTITY_IS_DELETED']);
  expect(query('SELECT Id FROM Contact').body.totalSize).toBe(0);
  expect(query('SELECT IsDeleted FROM Contact', 'queryAll').body.records).toMatchObject([{ IsDeleted: true }]);
});

test('an upsert creates, updates, or lists its several matches', async () => {
  const { api, create } = await open();
  const upsert = () => api('PATCH', 'sobjects/Contact/Email/bo%40example.com', { LastName: 'Berg' });
  const [first, second] = [upsert(), upsert()];
  expect([first.status, second.status, second.body.id]).toEqual([201, 200, first.body.id]);
  const other = create('Contact', { LastName: 'B', Email: 'BO@example.com' });
  expect(upsert()).toMatchObject({
    status: 300,
    body: [first.body.id, other].map((id) => `${ROOT}/sobjects/Contact/${id}`),
  });
});

test.each([false, true])('a collection and a composite request with allOrNone %s', async (allOrNone) => {
  const { api, world } = await open();
  const { body } = api('POST', 'composite/sobjects', { allOrNone, records: [account('New'), account('')] });
  expect(body.map(({ errors }) => errors[0]?.statusCode)).toEqual([
    allOrNone ? 'ALL_OR_NONE_OPERATION_ROLLED_BACK' : undefined,
    'REQUIRED_FIELD_MISSING',
  ]);
  const step = (referenceId, type, body) => ({ method: 'POST', url: `${ROOT}/sobjects/${type}`, referenceId, body });
  const compositeRequest = [
    step('a', 'Account', { Name: 'New' }),
    step('b', 'Contact', { LastName: 'x', AccountId: '@{a.id}' }),
    step('c', 'Contact', {}),
    step('d', 'Task', { WhoId: '@{c.id}' }),
  ];
  const answer = api('POST', 'composite', { allOrNone, compositeRequest });
  const halted = 'PROCESSING_HALTED';
  expect(answer.body.compositeResponse.map((part) => part.body[0]?.errorCode ?? part.httpStatusCode)).toEqual([
    ...(allOrNone ? [halted, halted] : [201, 201]),
    'REQUIRED_FIELD_MISSING',
    halted,
  ]);
  expect([world.diff().length, answer.headers['sforce-limit-info']]).toEqual([allOrNone ? 0 : 3, 'api-usage=2/100000']);
});

test('a tree is all or none, and a batch can halt', async () => {
  const { api, world } = await open();
  const Contacts = (LastName) => ({ records: [{ attributes: { type: 'Contact', referenceId: 'b' }, LastName }] });
  const tree = (name) =>
    api('POST', 'composite/tree/Account', {
      records: [{ attributes: { type: 'Account', referenceId: 'a' }, Name: 'T', Contacts: Contacts(name) }],
    });
  expect([tree(null).body.results[0].referenceId, world.diff()]).toEqual(['b', []]);
  const [parent, child] = tree('Leaf').body.results;
  const batchRequests = [`Contact/${child.id}/Account`, 'Nope', 'Account'].map((path) => ({
    method: 'GET',
    url: `v59.0/sobjects/${path}`,
  }));
  expect(api('POST', 'composite/batch', { haltOnError: true, batchRequests }).body).toMatchObject({
    hasErrors: true,
    results: [{ result: { Id: parent.id } }, { statusCode: 404 }, { statusCode: 412 }],
  });
});

test('a POST can stand for a PATCH', async () => {
  const { api, read, seeded } = await open();
  const { Id } = seeded.accounts.acme;
  expect(api('POST', `sobjects/Account/${Id}?_HttpMethod=PATCH`, { Name: 'Acme Ltd' }).status).toBe(204);
  expect(read('Account', Id).Name).toBe('Acme Ltd');
});

test('a write with a guard is refused, not made unguarded', async () => {
  const { api, world, seeded } = await open();
  const path = `sobjects/Account/${seeded.accounts.acme.Id}`;
  const since = 'Mon, 01 Jan 2001 00:00:00 GMT';
  expect(errorOf(api('PATCH', path, { Name: 'x' }, { 'if-unmodified-since': since }))).toBe('400 FEATURE_NOT_ENABLED');
  expect(errorOf(api('DELETE', path, undefined, { 'if-match': '"old"' }))).toBe('400 FEATURE_NOT_ENABLED');
  expect(api('GET', path, undefined, { 'if-modified-since': since }).status).toBe(200);
  expect(world.diff()).toEqual([]);
});

test("an all-day event moves with its date, and an event's end and duration must agree", async () => {
  const { api, create, read } = await open();
  const id = create('Event', { IsAllDayEvent: true, ActivityDate: '2026-06-01' });
  api('PATCH', `sobjects/Event/${id}`, { ActivityDate: '2026-07-01' });
  expect(read('Event', id)).toMatchObject({
    ActivityDate: '2026-07-01',
    StartDateTime: '2026-07-01T00:00:00.000+0000',
  });
  const hour = { StartDateTime: '2026-06-01T10:00:00Z', EndDateTime: '2026-06-01T11:00:00Z' };
  expect(
    [30, 60].map((DurationInMinutes) => api('POST', 'sobjects/Event', { ...hour, DurationInMinutes }).status),
  ).toEqual([400, 201]);
});
