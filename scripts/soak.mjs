// Holds 200 connections of mixed traffic on one server, with forks and resets, and fails on any error or on growth of
// its live memory. Usage: node scripts/soak.mjs [minutes] [pause in ms between one connection's requests]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { median } from './bench/statistics.mjs';

const [minutes = 10, pause = 0] = process.argv.slice(2).map(Number);
const CONNECTIONS = 200;
/** One in this many works on forks of its own. */
const FORKING = 10;
const SAMPLES = 30;
const MOST_GROWTH = 1.1;
/** Answers a message with the live heap, after a collection. */
const PROBE =
  'data:text/javascript,process.on("message",()=>{gc();const m=process.memoryUsage();process.send([m.heapUsed+m.external,m.rss])})';

const bin = fileURLToPath(new URL('../dist/cli/launch.cjs', import.meta.url));
const args = ['--expose-gc', '--import', PROBE, bin, 'serve', 'stripe', 'zendesk', '--port', '0', '--json'];
const server = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit', 'ipc'] });
process.on('exit', () => server.kill('SIGKILL'));
const { control, services } = JSON.parse(await once(server.stdout, 'data'));
const counts = { requests: 0, forks: 0, resets: 0, limited: 0 };
const errors = [];
/** Odd while a reset is under way. */
let epoch = 0;
/** While memory is read, connections stay open and wait for this, so that no fork or request is counted. */
let held;
let busy = 0;

function call(agent, method, url, body = '', wanted = [200, 201]) {
  const type = body.startsWith('{') ? 'application/json' : 'application/x-www-form-urlencoded';
  const headers = { authorization: 'Bearer sk_test_soak', 'content-type': type };
  counts.requests++;
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { agent, method, headers, timeout: 60_000 }, async (answer) => {
      const text = Buffer.concat(await answer.toArray()).toString();
      if (wanted.includes(answer.statusCode)) resolve(JSON.parse(text));
      else
        reject(
          Object.assign(new Error(`${method} ${url}: ${answer.statusCode} ${text}`), { status: answer.statusCode }),
        );
    });
    outgoing
      .on('timeout', () => outgoing.destroy(new Error(`${url} gave no answer`)))
      .on('error', reject)
      .end(body);
  }).then((answer) => sleep(pause, answer));
}

async function shop(agent, { stripe, zendesk }) {
  const { id } = await call(agent, 'POST', `${stripe}/v1/customers`, 'email=ana@example.com');
  await call(agent, 'GET', `${stripe}/v1/customers/${id}`);
  const charge = await call(agent, 'POST', `${stripe}/v1/charges`, 'amount=500&currency=usd&source=tok_visa');
  await call(agent, 'POST', `${stripe}/v1/refunds`, `charge=${charge.id}&amount=1`);
  await call(agent, 'GET', `${stripe}/v1/charges?limit=3`);
  await call(agent, 'POST', `${stripe}/v1/customers`, 'colour=red', [400]);
  // Zendesk's twin keeps the vendor's limit of 700 requests a minute.
  const ticket = '{"ticket":{"comment":{"body":"Hello"}}}';
  while ((await call(agent, 'POST', `${zendesk}/api/v2/tickets`, ticket, [201, 429])).error) counts.limited++;
}

async function connection(index, until) {
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  while (Date.now() < until) {
    await held;
    busy++;
    const began = epoch;
    const forks = index % FORKING === 0;
    try {
      if (!forks) await shop(agent, services);
      else {
        const world = await call(agent, 'POST', `${control}/worlds/default/fork`);
        await shop(agent, world.services);
        const { pass } = await call(
          agent,
          'POST',
          `${control}/worlds/${world.id}/assert`,
          '{"text":"exactly one stripe refund was created"}',
        );
        if (!pass) throw new Error('a fork does not have exactly its own refund');
        await call(agent, 'DELETE', `${control}/worlds/${world.id}`);
        counts.forks++;
      }
    } catch (error) {
      // A reset takes away the records that the next step names.
      const wasReset = !forks && error.status < 500 && (epoch !== began || began % 2 === 1);
      if (!wasReset) errors.push(error);
    }
    busy--;
  }
  agent.destroy();
}

const until = Date.now() + minutes * 60_000;
const traffic = Promise.all(Array.from({ length: CONNECTIONS }, (_, index) => connection(index, until)));
const samples = [];
const admin = new Agent({ keepAlive: true });
async function reset() {
  epoch++;
  await call(admin, 'POST', `${control}/worlds/default/reset`);
  epoch++;
  counts.resets++;
}
while (Date.now() < until) {
  await sleep((minutes * 60_000) / SAMPLES);
  await reset();
  let release;
  held = new Promise((resolve) => {
    release = resolve;
  });
  while (busy > 0) await sleep(20);
  await reset();
  server.send('memory');
  const [[live, resident]] = await once(server, 'message');
  release();
  samples.push(live / 2 ** 20);
  console.error(
    `${counts.requests} requests, live ${samples.at(-1).toFixed(1)} MB, resident ${Math.round(resident / 2 ** 20)} MB`,
  );
}
await traffic;

const third = Math.floor(samples.length / 3);
const [early, late] = [samples.slice(1, 1 + third), samples.slice(-third)].map(median);
console.log(JSON.stringify({ ...counts, errors: errors.length, earlyMegabytes: early, lateMegabytes: late }));
for (const { message } of errors.slice(0, 5)) console.error(message);
process.exit(errors.length === 0 && late <= early * MOST_GROWTH ? 0 : 1);
