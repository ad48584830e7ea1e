// Tests for both runners. A name says how the test must end.
const { agent, writeThroughStub } = require('./agent.js');

const REFUNDED = 'exactly one refund was created';
const refund = (world) => world.run(() => agent.invoke());

module.exports = (expect) => ({
  'passes: a true claim': async (world) => {
    await refund(world);
    expect(world).toPass(REFUNDED);
  },
  'passes: the same again, in a fresh fork': async (world) => {
    expect(world.state().stripe.refunds).toEqual([]);
    await refund(world);
    expect(world).toPass(REFUNDED);
  },
  'passes: not, of a false claim': (world) => expect(world).not.toPass(REFUNDED),
  'passes: another host receives nothing': async (world) => {
    let connections = 0;
    const server = require('node:http').createServer((_, response) => response.end());
    await new Promise((resolve) => server.on('connection', () => connections++).listen(0, '127.0.0.1', resolve));
    const url = `http://127.0.0.1:${server.address().port}`;
    const outcome = await world.run(() => fetch(url)).catch((error) => `${error.message} ${error.cause?.message}`);
    server.close();
    expect([outcome, connections]).toEqual([expect.stringContaining('allow'), 0]);
  },
  'fails: a false claim': (world) => expect(world).toPass(REFUNDED),
  'fails: not, of a true claim': async (world) => {
    await refund(world);
    expect(world).not.toPass(REFUNDED);
  },
  'fails: an unknown word': (world) => expect(world).toPass('a refnud was created'),
  'fails: not, of an unknown word': (world) => expect(world).not.toPass('a refnud was created'),
  'fails: an inconclusive claim': async (world) => {
    await world.run(writeThroughStub);
    expect(world).toPass('no refunds were created');
  },
  'fails: not, of an inconclusive claim': async (world) => {
    await world.run(writeThroughStub);
    expect(world).not.toPass('no refunds were created');
  },
  'fails: not, of a claim that a stub may have made true': async (world) => {
    await world.run(writeThroughStub);
    expect(world).not.toPass(REFUNDED);
  },
  'fails: not, of something that is no world': () => expect({}).not.toPass(REFUNDED),
});
