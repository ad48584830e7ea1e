import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import jsforce from 'jsforce';
import { expect, test } from 'vitest';
import { hasPythonModule, testWith } from '../support/tools.js';
import { orgWith } from './support.js';

const open = orgWith();

async function workflow(connection) {
  expect((await connection.identity()).username).toBe('admin@example.com');
  const accounts = connection.sobject('Account');
  const { id } = await accounts.create({ Name: 'Acme' });
  await accounts.update({ Id: id, Industry: 'Energy' });
  expect(await accounts.retrieve(id)).toMatchObject({ Name: 'Acme', Industry: 'Energy' });

  const contacts = connection.sobject('Contact');
  const many = Array.from({ length: 205 }, (_, at) => ({ LastName: `Person ${at}`, AccountId: id }));
  const made = await contacts.create(many, { allowRecursive: true, allOrNone: true });
  expect(await contacts.upsert({ Email: 'ana@example.com', LastName: 'Silva' }, 'Email')).toMatchObject({
    created: true,
  });
  const headers = { 'Sforce-Query-Options': 'batchSize=200' };
  const page = await connection.query('SELECT Id FROM Contact', { headers });
  expect([page.records.length, (await connection.queryMore(page.nextRecordsUrl)).records.length]).toEqual([200, 6]);
  const found = await contacts
    .find({ 'Account.Name': { $like: 'Ac%' }, CreatedDate: jsforce.SfDate.TODAY })
    .sort({ LastName: -1 })
    .limit(1);
  expect(found).toMatchObject([{ Name: 'Person 99' }]);
  expect((await connection.search('FIND {silva} RETURNING Contact(Email)')).searchRecords).toMatchObject([
    { Email: 'ana@example.com' },
  ]);
  expect(await contacts.destroy([made[0].id, made[0].id])).toMatchObject([{ success: true }, { success: false }]);
  await expect(accounts.create({})).rejects.toMatchObject({ errorCode: 'REQUIRED_FIELD_MISSING' });
  expect((await connection.describeGlobal()).sobjects.map(({ name }) => name)).toContain('Opportunity');
  expect(connection.limitInfo.apiUsage.limit).toBe(100_000);
}

test('jsforce logs in with OAuth and runs its workflow at the URL', async () => {
  const { world } = await open();
  const oauth2 = { loginUrl: world.services.salesforce, clientId: 'app', clientSecret: 'hush-hush' };
  const connection = new jsforce.Connection({ oauth2 });
  await connection.login('admin@example.com', 'hunter2');
  await workflow(connection);
  const { accessToken, instanceUrl } = connection;
  await connection.logout();
  await expect(new jsforce.Connection({ accessToken, instanceUrl }).limits()).rejects.toMatchObject({
    errorCode: 'INVALID_SESSION_ID',
  });
  expect(JSON.stringify(world.journal())).not.toMatch(/hunter2|hush-hush/);
});

test('jsforce logs in with SOAP and runs its workflow inside world.run()', async () => {
  const { world } = await open();
  await world.run(async () => {
    const connection = new jsforce.Connection();
    await connection.login('admin@example.com', 'hunter2');
    expect(connection.instanceUrl).toBe('https://example.my.salesforce.com');
    await workflow(connection);
  });
  expect(JSON.stringify(world.journal())).toContain('soapLogin');
  expect(JSON.stringify(world.journal())).not.toContain('hunter2');
});

testWith(hasPythonModule('simple_salesforce')).each(['URL', 'proxy'])(
  'simple-salesforce runs its workflow by %s (needs `pip install simple-salesforce`)',
  async (way) => {
    const { world } = await open();
    const [args, env] =
      way === 'URL' ? [[world.services.salesforce], {}] : [[], await world.environment({ proxy: true })];
    const { stdout } = await promisify(execFile)('python3', ['test/salesforce/workflow.py', ...args], {
      env: { ...process.env, ...env },
    });
    expect(JSON.parse(stdout)).toEqual({
      upserted: 201,
      industry: 'Energy',
      found: 1,
      deleted: 1,
      refused: ['LastName', 'Company'],
      prefix: '001',
      limit: 100_000,
    });
  },
);
