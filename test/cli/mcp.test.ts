import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { join, resolve } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished, test } from 'vitest';
import { loadWorld } from '../../index.js';
import { connect, SEED, SERVICES } from '../harness/mcp/support.js';
import { library } from '../support/library.js';
import { scratch } from '../support/scratch.js';

const command = [resolve('dist/cli/launch.cjs'), 'mcp'];
const firstLine = async (stream) => JSON.parse(String((await once(stream, 'data'))[0]));

async function overStdio(...args) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [...command, '--json', ...args],
    stderr: 'pipe',
  });
  const [urls, client] = await Promise.all([firstLine(transport.stderr), connect(transport)]);
  return { ...urls, ...client };
}

async function overHttp(...args) {
  const child = spawn(process.execPath, [...command, '--json', '--http', '--port', '0', ...args], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  onTestFinished(() => void child.kill());
  const urls = await firstLine(child.stderr);
  return { ...urls, ...(await connect(new StreamableHTTPClientTransport(new URL(urls.mcp)))) };
}

/** The refund task, with nothing but the listed tools. */
async function handleTicket({ names, call }) {
  const listed = await names();
  const use = async (name, input) => {
    expect(listed).toContain(name);
    const { isError, text, body } = await call(name, input);
    expect(isError, text).toBe(false);
    return body;
  };
  const { tickets } = await use('zendesk_list_tickets', {});
  const [name] = /#\d+/.exec(tickets[0].description);
  const [order] = (await use('shopify_list_orders', { name })).orders;
  await use('stripe_create_refund', {
    payment_intent: order.note_attributes[0].value,
    amount: order.total_price * 100,
  });
  await use('sendgrid_send_mail', {
    personalizations: [{ to: [{ email: order.email }] }],
    from: { email: 'support@example.com' },
    subject: `Your refund for ${name}`,
    content: [{ type: 'text/plain', value: 'It is on its way.' }],
  });
  await use('zendesk_update_ticket', { ticket_id: tickets[0].id, ticket: { status: 'solved' } });
}

test.each([
  ['stdio', overStdio],
  ['HTTP', overHttp],
])(
  'the official client completes the refund task over %s',
  async (_, start) => {
    const server = await start(...SERVICES, '--data', SEED);
    const judge = async (text) => {
      const response = await fetch(`${server.control}/worlds/default/assert`, {
        method: 'POST',
        body: JSON.stringify({ text }),
      });
      return (await response.json()).pass;
    };
    const outcome = [
      'exactly one refund was created',
      'refund amount is $75',
      'customer was notified',
      'the ticket was solved',
    ];
    expect(await Promise.all(outcome.map(judge))).toEqual([false, false, false, false]);
    await handleTicket(server);
    expect(await Promise.all(outcome.map(judge))).toEqual([true, true, true, true]);
  },
  30_000,
);

test('the filter flags apply, and the world is saved when the client leaves', async () => {
  const saved = join(scratch(), 'world.db');
  const { names, call, client } = await overStdio(
    'stripe',
    '--tools',
    'stripe_*_coupon,stripe_list_coupons',
    '--tools',
    '!*delete*',
    '--read-only',
    '--save',
    saved,
  );
  expect(await names()).toEqual(['stripe_get_coupon', 'stripe_list_coupons']);
  await call('stripe_list_coupons');
  await client.close();
  expect((await loadWorld(saved, { port: false })).journal()).toMatchObject([{ operation: 'GetCoupons' }]);
}, 30_000);

test('twinsmith/mcp serves an existing world to local clients only, and has no control API', async () => {
  const [{ serveMcp }, { mockworld }] = await Promise.all([import('twinsmith/mcp'), import('twinsmith')]);
  const world = await mockworld('tools', { services: [library], port: false });
  const { url, close } = await serveMcp(world);
  onTestFinished(close);
  const add = JSON.stringify({
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'library_create_book', arguments: { data: { title: 'Dune' } } },
  });
  const status = async ({ to = url, method = 'POST', body = add, ...headers }) => {
    const usual = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    const [response] = await once(request(to, { method, headers: { ...usual, ...headers } }).end(body), 'response');
    return response.resume().statusCode;
  };
  expect(await status({ origin: 'https://site.example' })).toBe(403);
  expect(await status({ host: 'site.example' })).toBe(403);
  expect(await status({ to: new URL('/worlds/default/reset', url) })).toBe(404);
  expect(await status({ method: 'GET', body: '' })).toBe(405);
  expect(await status({ body: '{' })).toBe(400);
  expect(world.journal()).toEqual([]);
  expect(await status({})).toBe(200);
  expect(world.state().library.books).toMatchObject([{ title: 'Dune' }]);
});

test.each([
  [[], /needs a list of services/],
  [['sendgrid', '--tools', 'sendgrid_send_mial'], /Did you mean "sendgrid_send_mail"/],
  [['sendgrid', '--port', '70000'], /--port/],
  [['sendgrid', '--control-port', '65535'], /--control-port/],
])('mcp %j exits 2 and says why', (args, message) => {
  const { status, stdout, stderr } = spawnSync(process.execPath, [...command, ...args], { encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(message);
});
