// Sends the same random calls through the AWS SDK to the twins and to a local moto server, and compares the answers.
// It exits 1 on a difference that moto/known.mjs does not list. docs/aws.md says how to run it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { mockworld } from '../dist/index.js';
import { diceFor } from './moto/dice.mjs';
import { dynamodb } from './moto/dynamodb.mjs';
import { explain, KNOWN, PARTINGS } from './moto/known.mjs';
import { s3 } from './moto/s3.mjs';
import { sqs } from './moto/sqs.mjs';

const SERVICES = { sqs, s3, dynamodb };
const LOOPBACK = '127.0.0.1';
const CLIENT = { region: 'us-east-1', credentials: { accessKeyId: 'test', secretAccessKey: 'test' }, maxAttempts: 1 };
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
process.env.AWS_EC2_METADATA_DISABLED = 'true';

function stop(message) {
  console.error(message);
  process.exit(2);
}

function readOptions() {
  const text = (usual) => ({ type: 'string', default: usual });
  const options = {
    moto: text('moto_server'),
    from: text('1'),
    seeds: text('20'),
    calls: text('100'),
    trace: { type: 'boolean' },
  };
  const usage =
    'Usage: compare-moto.mjs [sqs] [s3] [dynamodb] [--moto PATH] [--from N] [--seeds N] [--calls N] [--trace]';
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const [from, seeds, calls] = [values.from, values.seeds, values.calls].map(Number);
    if (![from, seeds, calls].every((count) => Number.isInteger(count) && count > 0)) stop(usage);
    if (!positionals.every((name) => Object.hasOwn(SERVICES, name))) stop(usage);
    return {
      ...values,
      from,
      seeds,
      calls,
      names: positionals.length > 0 ? positionals : Object.keys(SERVICES),
    };
  } catch {
    return stop(usage);
  }
}

async function startMoto(program) {
  const probe = createServer().listen(0, LOOPBACK);
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const child = spawn(program, ['--host', LOOPBACK, '--port', String(port)], { stdio: 'ignore' });
  child.on('error', () =>
    stop(`Cannot run ${program}. Install it with pip install "moto[server]", or name it with --moto.`),
  );
  process.on('exit', () => child.kill());
  process.on('SIGTERM', () => stop('Stopped.'));
  const url = `http://${LOOPBACK}:${port}`;
  const reset = () =>
    fetch(`${url}/moto-api/reset`, { method: 'POST' }).then(
      ({ ok }) => ok,
      () => false,
    );
  for (let tries = 0; !(await reset()); tries++) {
    if (tries > 300 || child.exitCode !== null) stop(`${program} did not start.`);
    await setTimeout(200);
  }
  return { url, reset };
}

/** `own` holds what each side makes up for itself, such as ids, for later calls to use. */
async function answerOf(service, { client, own }, [operation, input]) {
  try {
    const { $metadata, ...output } = await client.send(
      new service.sdk[`${operation}Command`](service.sent(input, own)),
    );
    return JSON.parse(JSON.stringify(await service.compared(operation, output, own, input)));
  } catch (error) {
    if (!error.$metadata?.httpStatusCode) throw error;
    if (error.$metadata.httpStatusCode >= 500) return { error: 'crash' };
    const reasons = error.CancellationReasons?.map(({ Code }) => Code);
    return Object.defineProperty({ error: error.name, ...(reasons && { reasons }) }, 'message', {
      value: error.message,
    });
  }
}

const { moto: program, from, seeds, calls, names, trace } = readOptions();
const moto = await startMoto(program);
let unlisted = 0;
for (const name of names) {
  const service = SERVICES[name];
  const tally = { calls: 0, equal: 0, 'of which errors': 0 };
  const met = new Map();
  for (let seed = from; seed < from + seeds; seed++) {
    const world = await mockworld('moto', { services: [name], seed });
    await moto.reset();
    const sides = [world.services[name], moto.url].map((endpoint) => ({
      client: new service.Client({ ...CLIENT, endpoint }),
      own: {},
    }));
    const dice = diceFor(seed);
    const opening = service.opening(dice);
    for (let step = 0; step < calls; step++) {
      const call = opening[step] ?? service.next(dice);
      const [twin, peer] = await Promise.all(sides.map((side) => answerOf(service, side, call)));
      tally.calls++;
      if (trace) console.log(`${step + 1} ${call[0]} ${JSON.stringify(call[1])} ${twin.error ?? ''}`);
      if (isDeepStrictEqual(twin, peer)) {
        tally.equal++;
        if (twin.error) tally['of which errors']++;
        const parting = PARTINGS[name].find(({ fits }) => fits({ operation: call[0], twin, world }));
        if (!parting) continue;
        met.set(parting.name, (met.get(parting.name) ?? 0) + 1);
        break;
      }
      const known = explain(KNOWN[name], { operation: call[0], input: call[1], twin, peer, world });
      for (const { name } of known) met.set(name, (met.get(name) ?? 0) + 1);
      if (known.length === 0) {
        unlisted++;
        const shown = (value) => `${JSON.stringify(value).slice(0, 900)} ${value.message ?? ''}`;
        console.log(
          `${name} seed ${seed} call ${step + 1}: ${call[0]} ${shown(call[1])}\n  twin ${shown(twin)}\n  moto ${shown(peer)}`,
        );
      }
      // Once only one side has made a write, all later answers may differ for that one reason.
      const wrote = !/^(Get|Head|List|Describe|Query|Scan|BatchGet|TransactGet)/.test(call[0]);
      if (wrote && !(twin.error && peer.error) && !known[0]?.sameState) break;
    }
    for (const { client } of sides) client.destroy();
    await world.close();
  }
  console.log(
    `${name}: ${Object.entries(tally)
      .map(([what, count]) => `${what} ${count}`)
      .join(', ')}`,
  );
  for (const [what, count] of met) console.log(`  listed, ${count} times: ${what}`);
}
console.log(`${unlisted} unlisted differences`);
process.exit(unlisted > 0 ? 1 : 0);
