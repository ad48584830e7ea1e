import { Command } from 'commander';
import { InputError } from '../../runtime/input-error.js';
import {
  interrupted,
  startWorld,
  stdinClosedOr,
  type WorldFlags,
  wholeNumber,
  withWorldFlags,
} from './controlled-world.js';

interface ServeOptions extends WorldFlags {
  port: number;
  proxy?: boolean;
  json?: boolean;
  untilStdinCloses?: boolean;
}

const DEFAULT_PORT = 4010;

export function serveCommand(): Command {
  return withWorldFlags(new Command('serve'))
    .description('serve a world of twins, and its control API, on loopback')
    .option(
      '--port <number>',
      "the control API's port, with the twins on the next ones; 0 picks free ports",
      wholeNumber,
      DEFAULT_PORT,
    )
    .option('--proxy', "also serve a proxy that sends calls to the vendors' real hosts to the default world")
    .option('--allow <hosts...>', 'hosts that the proxy lets through, such as api.anthropic.com')
    .option('--json', 'print one line of JSON when ready')
    .option('--until-stdin-closes', 'stop when standard input closes, as it does when the parent process dies')
    .addHelpText('after', '\nExample:\n  twinsmith serve stripe ./my-twin --data seed.yaml')
    .action(serve);
}

async function serve(services: string[], options: ServeOptions): Promise<void> {
  if (options.allow && !options.proxy) throw new InputError('only the proxy refuses hosts', '--allow', 'Add --proxy.');
  const { world, control, stop } = await startWorld(services, options, options.port);
  let environment: Record<string, string> | undefined;
  try {
    if (options.proxy) environment = await world.environment({ proxy: true });
  } catch (error) {
    await control.close();
    throw error;
  }
  void (options.untilStdinCloses ? stdinClosedOr(interrupted()) : interrupted()).then(stop);

  if (options.json) console.log(JSON.stringify({ control: control.url, services: world.services, environment }));
  else console.log((await import('./banner.js')).banner(world, control.url, environment));
}
