import { Command, InvalidArgumentError } from 'commander';
import { serveControl } from '../../harness/control/control.js';
import { World } from '../../harness/world.js';
import type { Listener } from '../../runtime/http/server.js';
import { InputError, messageOf } from '../../runtime/input-error.js';
import { createWorld, seedFromFile } from '../../runtime/world/create.js';

interface ServeOptions {
  port: number;
  seed?: number;
  now?: string;
  data?: string;
  load?: string;
  save?: string;
  webhookHost?: string[];
  json?: boolean;
}

const DEFAULT_PORT = 4010;
const LAST_PORT = 65_535;

export function serveCommand(): Command {
  return new Command('serve')
    .description('serve a world of twins, and its control API, on loopback')
    .argument('[services...]', 'connector names, or folders that `gen connector --out` wrote')
    .option(
      '--port <number>',
      "the control API's port, with the twins on the next ones; 0 picks free ports",
      wholeNumber,
      DEFAULT_PORT,
    )
    .option('--seed <number>', 'the seed of ids and other random values (default: 1)', wholeNumber)
    .option('--now <time>', 'where the clock starts: ISO 8601, or "now" (default: the start of 2026)')
    .option('--data <file>', 'a YAML or JSON file of records to start with')
    .option('--load <file>', 'carry on from a saved world')
    .option('--save <file>', 'save the default world when the server is stopped')
    .option('--webhook-host <hosts...>', 'hosts besides loopback that webhooks may be sent to')
    .option('--json', 'print one line of JSON when ready')
    .addHelpText('after', '\nExample:\n  twinsmith serve stripe ./my-twin --data seed.yaml')
    .action(serve);
}

function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Use a whole number, from 0.');
}

async function serve(services: string[], options: ServeOptions): Promise<void> {
  if (options.port + Math.max(services.length, 1) > LAST_PORT) {
    throw new InputError(
      `the server needs ports past ${LAST_PORT}`,
      '--port',
      'Choose a lower one, or 0 for free ports.',
    );
  }
  const world = await open(services, options);
  let control: Listener;
  try {
    if (options.data !== undefined) await seedFromFile(world, options.data);
    // Saving now shows a path that cannot be written before there is anything to lose.
    if (options.save !== undefined) await world.save(options.save);
    control = await serveControl(world, options.port);
  } catch (error) {
    await world.close();
    throw error;
  }

  // The listeners stay, because npm passes on a Ctrl-C that the terminal has sent already.
  void new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve)).then(() =>
    stop(world, control, options.save),
  );

  if (options.json) console.log(JSON.stringify({ control: control.url, services: world.services }));
  else console.log((await import('./banner.js')).banner(world, control.url));
}

async function open(
  services: string[],
  { port, seed, now, load, webhookHost: webhookHosts }: ServeOptions,
): Promise<World> {
  const first = port && port + 1;
  if (load === undefined) return createWorld('default', { services, seed, now, port: first, webhookHosts }, World);
  if (seed !== undefined || now !== undefined) {
    throw new InputError('a saved world has its own seed and time', '--load', 'Leave out --seed and --now.');
  }
  const { loadWorld } = await import('../../runtime/saved/load.js');
  return loadWorld(load, { services: services.length > 0 ? services : undefined, port: first, webhookHosts }, World);
}

async function stop(world: World, control: Listener, path: string | undefined): Promise<void> {
  await control.close();
  if (path === undefined) return;
  try {
    await world.save(path);
    console.error(`Saved the world to ${path}`);
  } catch (error) {
    console.error(`error: ${messageOf(error)}`);
    process.exitCode = 2;
  }
}
